/* A tile's share of the offsets, for a scan or a reduction. Nothing here trusts their values: wrong
 * ones lead only to wrong places within the arrays. */

/* The offsets' type holds n, so this does. */
using ItemIndex = STRAKE_EITHER(MARK_UNIT == 8, uint64_t, uint32_t);

/* Offsets less their base. Arithmetic that wraps in their type suits either sign. */
struct Offsets {
  MarkView marks;
  MarkUnit base;

  DEVICE ItemIndex operator[](size_t i) const { return (MarkUnit)(*mark(marks, i) - base); }
  DEVICE Offsets from(size_t i) const { return {{(char *)mark(marks, i), marks.stride}, base}; }
};

DEVICE Offsets offsets_of(const strake_scan_arguments &arguments) {
  return {{arguments.marks, arguments.mark_stride}, (MarkUnit)arguments.offset_base};
}

/* One for each block, in shared memory. Each function is called by the whole block. */
class TileOffsets {
 public:
  size_t begin, end; /* of the items that are between the offsets */
  /* The open segment starts before the tile, and ends at or after its first item. */
  uint32_t open_tile; /* where it starts; this tile if there is none */
  uint32_t open_end;  /* a place in this tile, or else TILE_ITEMS */
  size_t open_segment;

  /* By a warp that does not take the ticket, so that neither waits for the other. */
  DEVICE void start(const strake_scan_arguments &arguments) {
    if (threadIdx.x != WARPS / 2 * 32) return;
    begin = offsets_of(arguments)[0];
    end = least<size_t>(offsets_of(arguments)[arguments.segments], arguments.tiles.n);
  }

  /* After start() and a ticket. Loads a warp's part of the tile, and marks the heads meanwhile. */
  DEVICE WarpStage load(const strake_scan_arguments &arguments, const Views &views, char *memory,
                        uint32_t tile, unsigned warp, uint64_t *barrier, uint32_t *heads) {
    const size_t n = arguments.tiles.n, first = (size_t)tile * TILE_ITEMS + warp * WARP_ITEMS;
    WarpStage stage = {views, n, memory, first, items_within(first, n, WARP_ITEMS)};
    /* A lone tile has no ticket to wait for, so it does not wait for `begin` either. */
    if (arguments.tiles.row_tiles > 1 && (first + WARP_ITEMS <= read(begin) || first >= read(end)))
      stage.count = 0;
    stage.load(barrier, [&]() INLINED { mark_heads(arguments, tile, warp, heads); });
    stage.skipped = items_within(first, begin, WARP_ITEMS);
    stage.count = stage.skipped < WARP_ITEMS ? items_within(first, end, WARP_ITEMS) : 0;
    return stage;
  }

  /* Whether no segment has items in the tile, or ends there. */
  DEVICE bool end_before(uint32_t tile) const {
    return tile && (size_t)tile * TILE_ITEMS > read(end);
  }

  /* Sets a bit in `heads` for each place at which a segment starts, and finds the open segment. */
  DEVICE void mark_heads(const strake_scan_arguments &arguments, uint32_t tile, unsigned warp,
                         uint32_t *heads) {
    /* Item 0 is a head even if the offsets are wrong, so that no total starts from nothing. */
    if (lane_id() < ITEMS) heads[warp * ITEMS + lane_id()] = tile == 0 && threadIdx.x == 0;
    if (threadIdx.x == 0) open_tile = tile, open_end = TILE_ITEMS;
    find_bounds(arguments, tile, warp);
    __syncthreads();
    const ItemIndex first = (size_t)tile * TILE_ITEMS;
    for_each(arguments, first, [&](size_t segment, ItemIndex from, ItemIndex to) INLINED {
      if (to < first) return;
      const unsigned place = least<ItemIndex>(to - first, TILE_ITEMS);
      if (place < TILE_ITEMS) atomicOr(&heads[place / 32], 1u << place % 32);
      if (from >= first) return;
      /* Wrong offsets can make several segments open. */
      atomicExch(&open_tile, from / TILE_ITEMS);
      atomicExch(&open_end, place);
      atomicExch((unsigned long long *)&open_segment, segment);
    });
    __syncthreads();
  }

  /* Calls visit(segment, from, to) for the open segment, for those that end in the tile or just
   * after it, and perhaps for others. Where empty ones crowd the tile, it may leave those out. The
   * first offset ends an empty segment, whose number is past the last. */
  template <class Visit>
  DEVICE void for_each(const strake_scan_arguments &arguments, ItemIndex first,
                       const Visit &visit) const {
    const size_t low = bounds[0], high = most(bounds[1], low);
    if (high - low > STRAKE_CROWDED * TILE_ITEMS) return search_for_each(arguments, first, visit);
    /* Counted from the tile, so that the arithmetic is narrow. */
    const Offsets near = offsets_of(arguments).from(low);
    const int count = high - low, earliest = low ? -1 : 0;
#pragma unroll 1
    for (int start = threadIdx.x; start < count; start += BATCH * THREADS) {
      ItemIndex from[BATCH], to[BATCH];
#pragma unroll
      for (int k = 0; k < BATCH; k++) {
        const int j = least(start + k * THREADS, count - 1);
        from[k] = near[most(j - 1, earliest)], to[k] = near[j];
      }
#pragma unroll(IS_LARGE ? 1 : BATCH)
      for (int k = 0; k < BATCH; k++)
        if (start + k * THREADS < count) visit(low + (start + k * THREADS - 1), from[k], to[k]);
    }
  }

 private:
  static constexpr int THREADS = 32 * WARPS, BATCH = STRAKE_OFFSETS_AT_ONCE;
  size_t bounds[2]; /* of the offsets that for_each visits */

  /* Only where it is asked for: a lone tile would otherwise read it early, and race with start().
   */
  static DEVICE size_t read(const volatile size_t &shared) { return shared; }

  DEVICE void find_bounds(const strake_scan_arguments &arguments, uint32_t tile, unsigned warp) {
    const size_t count = arguments.segments + 1;
    if (arguments.tile_segments) {
      if (threadIdx.x >= 2) return;
      wait_for_previous_kernel();
      const size_t last_before = arguments.tile_segments[tile + threadIdx.x];
      bounds[threadIdx.x] = threadIdx.x ? least(last_before + 2, count) : tile ? last_before : 0;
      return;
    }
    /* Each step probes 32 offsets at once, until reading all the rest is quicker. */
#pragma unroll 1
    for (unsigned side = warp; side < 2; side += WARPS) {
      const size_t wanted = ((size_t)tile + side) * TILE_ITEMS;
      size_t low = 0, high = count;
      while (count > BATCH * THREADS && high - low > THREADS) {
        const size_t step = (high - low + 31) / 32, probe = low + (lane_id() + 1) * step - 1;
        const bool is_before = probe < high && offsets_of(arguments)[probe] < wanted;
        low += step * __popc(__ballot_sync(ALL_LANES, is_before));
        high = most(least(high, low + step - 1), low);
      }
      if (lane_id() == 0) bounds[side] = side ? least(high + 1, count) : low;
    }
  }

  /* Among mostly empty segments, perhaps millions: a search for the first offset at each place. */
  template <class Visit>
  DEVICE void search_for_each(const strake_scan_arguments &arguments, ItemIndex first,
                              const Visit &visit) const {
    const Offsets offsets = offsets_of(arguments);
#pragma unroll 1
    for (unsigned place = threadIdx.x; place <= TILE_ITEMS; place += THREADS) {
      const size_t item = (size_t)first + place;
      size_t low = bounds[0];
      for (size_t high = bounds[1] - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (offsets[middle] < item)
          low = middle + 1;
        else
          high = middle;
      }
      const ItemIndex from = offsets[low - (low > 0)], to = offsets[low];
      if (place == 0 || (to == item && from >= first)) visit(low - 1, from, to);
    }
  }
};
