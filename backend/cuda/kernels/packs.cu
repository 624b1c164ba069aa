/* Visits packs of PACK_ITEMS adjacent items with wide accesses, and the items before the first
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

DEVICE size_t count_packs(const strake_pack_arguments &arguments) {
  if constexpr (!HAS_LIMIT) return arguments.packs;
  const size_t n = limited(arguments.n, arguments.limit);
  return (n - least<size_t>(arguments.head + arguments.tail, n)) / PACK_ITEMS;
}

/* Runs `body` on each pack, as parallel_for does, and single(i) on each item in none. Packs of
 * one item leave none, unless the plan asked for a head. */
template <bool HAS_EDGES = (PACK_ITEMS > 1), class Body, class Single>
DEVICE void for_each_pack(const strake_pack_arguments &arguments, const Body &body,
                          const Single &single) {
  const size_t n = limited(arguments.n, arguments.limit);
  const size_t packs = count_packs(arguments);
  if constexpr (HAS_LIMIT)
    blocked_for(packs, body);
  else
    parallel_for(packs, body);
  if (!HAS_EDGES || blockIdx.x != (HAS_LIMIT ? 0 : gridDim.x - 1)) return;
  const size_t packed = packs * PACK_ITEMS;
#pragma unroll 1
  for (size_t edge = threadIdx.x; edge < n - packed; edge += THREADS)
    single(edge < arguments.head ? edge : edge + packed);
}
