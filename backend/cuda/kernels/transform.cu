/* Applies `fn` to the items for which `when` holds. */
#define STORE_PACK(k, KIND) store_pack(views.out##k, first, out##k, wanted, by_warp);
#define PUT_ITEM(k, KIND) out##k.item[j] = results.STRAKE_ITEM(k);

/* From sm_100, each copy of a large struct's initialiser takes seconds to compile. */
inline __noinline__ strake_outputs apply_apart(const strake_inputs &items) {
  return strake_apply(items);
}

DEVICE strake_outputs apply(const strake_inputs &items) {
  if constexpr (__is_trivially_copyable(strake_outputs))
    return strake_apply(items);
  else
    return apply_apart(items);
}

struct Transform {
  const Views &views;
  size_t head, pack_count;

  DEVICE InputPacks load(size_t pack) const { return load_packs(views, head + pack * PACK_ITEMS); }

  DEVICE void store(size_t pack, const InputPacks &packs) const {
    const size_t first = head + pack * PACK_ITEMS;
    STRAKE_OUTPUTS(OUTPUT_PACK)
    unsigned wanted = 0;
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++) {
      strake_inputs items;
      STRAKE_INPUTS(TAKE_ITEM)
      if (!strake_when(items)) continue;
      const strake_outputs results = apply(items);
      STRAKE_OUTPUTS(PUT_ITEM)
      wanted |= 1u << j;
    }
    const bool by_warp =
        EXCHANGED_BYTES && (pack | 31) < pack_count &&
        (!STRAKE_HAS_WHEN || __all_sync(ALL_LANES, wanted == (1u << PACK_ITEMS) - 1));
    STRAKE_OUTPUTS(STORE_PACK)
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_pack_arguments arguments VIEW_PARAMETERS) {
  wait_for_previous_kernel();
  const Views views = {VIEW_ARGUMENTS};
  for_each_pack(arguments, Transform{views, arguments.head, count_packs(arguments)}, [&](size_t i) {
    const strake_inputs items = views.read(i);
    if (strake_when(items)) views.write(i, apply(items));
  });
}
