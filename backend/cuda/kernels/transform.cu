/* Applies `fn` to the items for which `when` holds. */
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
    strake_kernel(const __grid_constant__ strake_pack_arguments arguments VIEW_PARAMETERS) {
  const Views views = {VIEW_ARGUMENTS};
  for_each_pack(arguments, Transform{views, arguments.head}, [&](size_t i) {
    const strake_inputs items = views.read(i);
    if (strake_when(items)) views.write(i, strake_apply(items));
  });
}
