/* Transforms packs of PACK_ITEMS adjacent items with wide accesses, and the items before the first
 * pack and after the last one singly.
 *   SHIFTED_INPUTS, SHIFTED_OUTPUTS  whether some array's packs are off their widest alignment */

template <class T>
using PackOf = Pack<T, PACK_ITEMS>;

template <class T>
DEVICE bool is_aligned_pack(const T *first) {
  return (uintptr_t)first % widest_unit(sizeof(PackOf<T>)) == 0;
}

template <class T, class View>
DEVICE PackOf<T> load_pack(const View &view, size_t first) {
  if constexpr (IS_ARRAY<View> && PACK_ITEMS > 1 && !SHIFTED_INPUTS) {
    return load_wide<PackOf<T>>(&view[first]);
  } else if constexpr (IS_ARRAY<View> && PACK_ITEMS > 1 && sizeof(PackOf<T>) % 4 == 0) {
    return load_shifted<PackOf<T>>((const char *)&view[first]);
  } else if constexpr (IS_ARRAY<View> && sizeof(T) <= 64 && !SHIFTED_INPUTS) {
    return load_wide<PackOf<T>>(&view[first]);
  } else {
    PackOf<T> pack;
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++) pack.item[j] = view[first + j];
    return pack;
  }
}

/* Bit j of `wanted` says whether to store item j. */
template <class T, class View>
DEVICE void store_pack(const View &view, size_t first, const PackOf<T> &pack, unsigned wanted) {
  if constexpr (IS_ARRAY<View> && sizeof(T) <= 64)
    if (wanted == (1u << PACK_ITEMS) - 1 && (!SHIFTED_OUTPUTS || is_aligned_pack(&view[first])))
      return store_wide(&view[first], pack);
#pragma unroll
  for (unsigned j = 0; j < PACK_ITEMS; j++)
    if (wanted >> j & 1) view[first + j] = pack.item[j];
}

#define INPUT_PACK(k, KIND) PackOf<strake_in##k> in##k;
#define OUTPUT_PACK(k, KIND) PackOf<strake_out##k> out##k;
#define LOAD_PACK(k, KIND) packs.in##k = load_pack<strake_in##k>(views.in##k, first);
#define STORE_PACK(k, KIND) store_pack(views.out##k, first, out##k, wanted);
#define TAKE_ITEM(k, KIND) items.STRAKE_ITEM(k) = packs.in##k.item[j];
#define PUT_ITEM(k, KIND) out##k.item[j] = results.STRAKE_ITEM(k);

struct Transform {
  const Views &views;
  size_t head;

  struct Packs {
    STRAKE_INPUTS(INPUT_PACK)
  };

  DEVICE Packs load(size_t pack) const {
    const size_t first = head + pack * PACK_ITEMS;
    Packs packs;
    STRAKE_INPUTS(LOAD_PACK)
    return packs;
  }

  DEVICE void store(size_t pack, const Packs &packs) const {
    const size_t first = head + pack * PACK_ITEMS;
    STRAKE_OUTPUTS(OUTPUT_PACK)
    unsigned wanted = 0;
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++) {
      strake_inputs items;
      STRAKE_INPUTS(TAKE_ITEM)
      if (!strake_when(items)) continue;
      const strake_outputs results = strake_apply(items);
      STRAKE_OUTPUTS(PUT_ITEM)
      wanted |= 1u << j;
    }
    STRAKE_OUTPUTS(STORE_PACK)
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(size_t n, size_t head, size_t packs VIEW_PARAMETERS) {
  const Views views = {VIEW_ARGUMENTS};
  parallel_for(packs, Transform{views, head});
  if (blockIdx.x != gridDim.x - 1) return;
  const size_t packed = packs * PACK_ITEMS;
#pragma unroll 1
  for (size_t edge = threadIdx.x; edge < n - packed; edge += THREADS) {
    const size_t i = edge < head ? edge : edge + packed;
    const strake_inputs items = views.read(i);
    if (strake_when(items)) views.write(i, strake_apply(items));
  }
}
