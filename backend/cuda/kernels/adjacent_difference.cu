/* Each pack is read with the item before it. Item 0 is in no pack. */
using Item = strake_in0;

DEVICE Item difference(const Item &item, const Item &before) {
  return strake_finish(strake_combine(strake_map({item}), strake_map({before})), {item})
      .STRAKE_ITEM(0);
}

struct Differences {
  const Views &views;
  size_t head;

  struct Loaded {
    PackOf<Item> pack;
    Item before;
  };

  DEVICE Loaded load(size_t pack) const {
    const size_t first = head + pack * PACK_ITEMS;
    return {load_pack<Item>(views.in0, first), views.in0[first - 1]};
  }

  DEVICE void store(size_t pack, const Loaded &loaded) const {
    PackOf<Item> results;
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++)
      results.item[j] =
          difference(loaded.pack.item[j], j ? loaded.pack.item[j - 1] : loaded.before);
    store_pack(views.out0, head + pack * PACK_ITEMS, results, (1u << PACK_ITEMS) - 1);
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_pack_arguments arguments VIEW_PARAMETERS) {
  const Views views = {VIEW_ARGUMENTS};
  for_each_pack<true>(arguments, Differences{views, arguments.head}, [&](size_t i) {
    if (i == 0)
      out0[0] = in0[0];
    else
      out0[i] = difference(in0[i], in0[i - 1]);
  });
}
