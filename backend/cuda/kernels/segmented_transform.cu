/* A transform in segments between offsets. Each block takes one tile of items.
 *   FINDS_SEGMENTS  whether any input is strake_segment() or strake_position()
 *   SEARCHED_AHEAD  whether the kernel before this one found where each tile starts */
struct Location {
  uint64_t segment;
  ItemIndex position;
};

/* These take the place of what the views give, which is for rows. */
template <class View, class T>
DEVICE void locate(const View &, T &, const Location &) {}
DEVICE void locate(const SEGMENT_View<uint64_t> &, uint64_t &item, const Location &at) {
  item = at.segment;
}
DEVICE void locate(const POSITION_View<uint64_t> &, uint64_t &item, const Location &at) {
  item = at.position;
}

#define LOCATE(k, KIND) locate(views.in##k, items.STRAKE_ITEM(k), at);
#define PUT_RESULT(k, KIND) results[pack].out##k.item[j] = result.STRAKE_ITEM(k);
#define STORE_RESULTS(k, KIND) \
  store_pack(views.out##k, first + 32 * PACK_ITEMS * pack, results[pack].out##k, wanted[pack]);

struct SegmentedTransform {
  const Views &views;
  const TileSteps &steps;
  SegmentRange range;
  SegmentStarts starts; /* from the range's first segment */

  DEVICE Location location(ItemIndex i, size_t step) const {
    return {range.low + step, i - least(starts[step], i)};
  }

  /* All of a thread's packs. Nothing is stored until the end, so that what `fn` reads through
   * pointers is in flight together. */
  DEVICE void run_packs(size_t first, const InputPacks (&loaded)[UNROLL]) const {
    OutputPacks results[UNROLL];
    unsigned wanted[UNROLL] = {};
#pragma unroll
    for (unsigned pack = 0; pack < UNROLL; pack++) {
      const InputPacks &packs = loaded[pack];
      const TileSteps::Steps own = FINDS_SEGMENTS ? steps.read(pack) : TileSteps::Steps{};
#pragma unroll
      for (unsigned j = 0; j < PACK_ITEMS; j++) {
        const Location at = location(first + 32 * PACK_ITEMS * pack + j, own.item[j]);
        strake_inputs items;
        STRAKE_INPUTS(TAKE_ITEM)
        STRAKE_INPUTS(LOCATE)
        if (!strake_when(items)) continue;
        const strake_outputs result = strake_apply(items);
        STRAKE_OUTPUTS(PUT_RESULT)
        wanted[pack] |= 1u << j;
      }
    }
#pragma unroll
    for (unsigned pack = 0; pack < UNROLL; pack++) {
      STRAKE_OUTPUTS(STORE_RESULTS)
    }
  }

  /* Those of a thread's items that are in [first, end), one at a time. */
  DEVICE void run_items(int64_t origin, size_t first, size_t end) const {
#pragma unroll 1
    for (unsigned j = 0; j < UNROLL * PACK_ITEMS; j++) {
      const unsigned place = place_of_pack(j / PACK_ITEMS) + j % PACK_ITEMS;
      const int64_t i = origin + place;
      if (i >= (int64_t)end) return;
      if (i < (int64_t)first) continue;
      const Location at = location(i, !FINDS_SEGMENTS   ? 0
                                      : range.is_vast() ? starts.segment_of(i, 0, range.span)
                                                        : steps.steps[place]);
      strake_inputs items = views.read(i);
      STRAKE_INPUTS(LOCATE)
      if (strake_when(items)) views.write(i, strake_apply(items));
    }
  }
};

DEVICE SegmentRange segments_of_tile(const strake_offset_arguments &given, const Tile &tile) {
  if constexpr (!FINDS_SEGMENTS) return {};
  if constexpr (!SEARCHED_AHEAD) return search_for_tile(given, tile);
  const size_t low = given.tile_segments[blockIdx.x], high = given.tile_segments[blockIdx.x + 1];
  return {low, most(low, high) - low};
}

/* Such items go one at a time, since a second copy of `fn` would take seconds to compile. */
constexpr bool IS_HEAVY = sizeof(strake_inputs) + sizeof(strake_outputs) > 512;

/* With fewer tiles, the wait for the last offset costs more than leaving early could save. */
constexpr unsigned MANY_TILES = 1024;

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_pack_arguments arguments VIEW_PARAMETERS,
                  const __grid_constant__ strake_offset_arguments given) {
  __shared__ TileSteps steps;
  if constexpr (SEARCHED_AHEAD) wait_for_previous_kernel();
  const Views views = {VIEW_ARGUMENTS};
  const int64_t origin = given.origin + (size_t)blockIdx.x * TILE_ITEMS;
  const Tile tile = {origin, (ItemIndex)most<int64_t>(origin, 0),
                     (ItemIndex)least<size_t>(origin + TILE_ITEMS, arguments.n)};
  const ItemIndex first_start = SegmentStarts(given)[0];
  const ItemIndex last_end = SegmentStarts(given)[given.segments];
  if (gridDim.x > MANY_TILES && (last_end <= tile.first || first_start >= tile.end)) return;

  const int64_t own_first = origin + place_of_pack(0);
  const int64_t own_end = origin + place_of_pack(UNROLL - 1) + PACK_ITEMS;
  const bool has_packs = !IS_HEAVY && own_first >= (int64_t)arguments.head &&
                         own_end <= (int64_t)(arguments.head + arguments.packs * PACK_ITEMS);
  InputPacks loaded[UNROLL];
  if (has_packs)
#pragma unroll
    for (unsigned pack = 0; pack < UNROLL; pack++)
      loaded[pack] = load_packs(views, own_first + 32 * PACK_ITEMS * pack);

  const SegmentRange range = segments_of_tile(given, tile);
  const SegmentedTransform transform = {views, steps, range, SegmentStarts(given, range.low)};
  if (FINDS_SEGMENTS && !range.is_vast()) steps.find(transform.starts, range.span, tile);
  if (has_packs && !range.is_vast() && (ItemIndex)own_first >= first_start &&
      (ItemIndex)own_end <= last_end)
    transform.run_packs(own_first, loaded);
  else
    transform.run_items(origin, least(first_start, tile.end), least(last_end, tile.end));
}
