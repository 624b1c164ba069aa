/* Finds the segment of each item in a tile. Each segment marks its first item in shared memory, and
 * the marks spread forward. The cost hardly depends on the segments' lengths, and wrong offsets
 * lead only to wrong segments among those that exist. */
constexpr unsigned WARP_ITEMS = 32 * UNROLL * PACK_ITEMS, TILE_ITEMS = THREADS / 32 * WARP_ITEMS;
constexpr unsigned MARKS_AT_ONCE = 4; /* by one thread */

/* Where in the tile a thread's pack starts. */
DEVICE unsigned place_of_pack(unsigned pack) {
  return threadIdx.x / 32 * WARP_ITEMS + (32 * pack + lane_id()) * PACK_ITEMS;
}

/* Items [first, end). Place p is item origin + p. */
struct Tile {
  int64_t origin;
  ItemIndex first, end;
};

/* Segments from `low` to low + span, among which are all that have items in a tile. */
struct SegmentRange {
  size_t low, span;

  /* Whether a step from `low` may not fit in 32 bits. */
  DEVICE bool is_vast() const { return span >> 31; }
};

/* Called by the whole block. Each round probes THREADS offsets, until that would gain little. */
DEVICE SegmentRange search_for_tile(const strake_offset_arguments &given, const Tile &tile) {
  const SegmentStarts starts(given);
  size_t low = 0, span = given.segments - 1;
  while (span > MARKS_AT_ONCE * THREADS) {
    const size_t gap = span / THREADS + 1, probe = (threadIdx.x + 1) * gap;
    const ItemIndex start = probe <= span ? starts[low + probe] : tile.end;
    const unsigned before = __syncthreads_count(start <= tile.first);
    const unsigned before_end = __syncthreads_count(start < tile.end);
    span = least(span, (before_end + 1) * gap - 1) - before * gap;
    low += before * gap;
    if (before_end - before >= THREADS / 4) break;
  }
  return {low, span};
}

/* For each place, the step from the range's first segment to its own. In shared memory. */
struct TileSteps {
  using Steps = PackOf<uint32_t>;
  alignas(16) uint32_t steps[TILE_ITEMS];

  DEVICE Steps read(unsigned pack) const { return load_wide<Steps>(&steps[place_of_pack(pack)]); }
  DEVICE void write(unsigned pack, const Steps &own) {
    store_wide(&steps[place_of_pack(pack)], own);
  }

  /* Called by the whole block. Each thread may then read its own packs. `starts` counts from the
   * range's first segment. Among mostly empty segments, perhaps millions, only a sample is marked.
   */
  DEVICE void find(const SegmentStarts &starts, unsigned span, const Tile &tile) {
#pragma unroll
    for (unsigned pack = 0; pack < UNROLL; pack++) write(pack, {});
    if (span == 0) return;
    const unsigned shift = span > 4 * TILE_ITEMS ? 32 - __clz(span / (MARKS_AT_ONCE * THREADS)) : 0;
    __syncthreads();
    mark(starts, span >> shift, shift, tile);
    __syncthreads();
    spread();
    if (shift) refine(starts, span, shift, tile);
  }

  /* Of segments that start at one place, only the last has items. */
  DEVICE void mark(const SegmentStarts &starts, unsigned samples, unsigned shift,
                   const Tile &tile) {
#pragma unroll 1
    for (unsigned sample = 1 + MARKS_AT_ONCE * threadIdx.x; sample <= samples;
         sample += MARKS_AT_ONCE * THREADS) {
      unsigned places[MARKS_AT_ONCE + 1];
#pragma unroll
      for (unsigned k = 0; k <= MARKS_AT_ONCE; k++) {
        const ItemIndex start = sample + k <= samples ? starts[(sample + k) << shift] : tile.end;
        places[k] = least(most(start, tile.first), tile.end) - (ItemIndex)tile.origin;
      }
#pragma unroll
      for (unsigned k = 0; k < MARKS_AT_ONCE; k++)
      /* It also marks the first item of each warp that it reaches, so warps spread alone. */
#pragma unroll 1
        for (unsigned place = places[k]; place < places[k + 1];
             place = (place | (WARP_ITEMS - 1)) + 1)
          steps[place] = (sample + k) << shift;
    }
  }

  DEVICE void spread() {
    uint32_t carried = 0;
#pragma unroll
    for (unsigned pack = 0; pack < UNROLL; pack++) {
      Steps own = read(pack);
#pragma unroll
      for (unsigned j = 1; j < PACK_ITEMS; j++) own.item[j] = most(own.item[j], own.item[j - 1]);
      const uint32_t last = most(own.item[PACK_ITEMS - 1], carried);
      const uint32_t marked = __ballot_sync(ALL_LANES, last != carried) & lower_lanes();
      const uint32_t nearest = __shfl_sync(ALL_LANES, last, highest_lane(marked));
      const uint32_t earlier = marked ? nearest : carried;
#pragma unroll
      for (unsigned j = 0; j < PACK_ITEMS; j++) own.item[j] = most(own.item[j], earlier);
      write(pack, own);
      carried = __shfl_sync(ALL_LANES, own.item[PACK_ITEMS - 1], 31);
    }
  }

  /* A binary search between two samples, for each item. */
  DEVICE void refine(const SegmentStarts &starts, unsigned span, unsigned shift, const Tile &tile) {
#pragma unroll 1
    for (unsigned pack = 0; pack < UNROLL; pack++) {
      Steps own = read(pack);
      const ItemIndex first = tile.origin + place_of_pack(pack);
#pragma unroll 1
      for (unsigned gap = 1u << (shift - 1); gap; gap /= 2)
#pragma unroll
        for (unsigned j = 0; j < PACK_ITEMS; j++) {
          const unsigned further = least(own.item[j] + gap, span);
          if (starts[further] <= first + j) own.item[j] = further;
        }
      write(pack, own);
    }
  }
};
