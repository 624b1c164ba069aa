/* A warp stores the items that its entries name. Keys come from the stage, and values straight from
 * their two arrays, each of which it reads in order.
 *   VALUE_UNIT, VALUE_UNITS  a value is VALUE_UNITS pieces of VALUE_UNIT bytes; 0 if there are none
 *   STRIDED_VALUES           whether any view of values has gaps
 *   INDEXED                  STRAKE_KEEPS_A and _B, for the sides whose values are indices
 *   PREFETCHES               whether to ask L2 for a tile's values while its keys are merged */
constexpr unsigned VALUE_BYTES = VALUE_UNIT * VALUE_UNITS;

/* load(entry, u) gives piece u of an item. */
template <unsigned UNIT, unsigned UNITS, bool IS_STRIDED, class Load>
DEVICE void store_pieces(const strake_places &to, uint64_t first, const uint16_t *entries,
                         unsigned count, const Load &load) {
  constexpr unsigned MOST = least(64 / UNIT, 16u), BATCHES = (ITEMS * UNITS + MOST - 1) / MOST;
  constexpr unsigned BATCH = (ITEMS * UNITS + BATCHES - 1) / BATCHES;
  const int64_t stride = IS_STRIDED ? to.stride : UNIT * UNITS;
  char *const origin = to.data + (int64_t)first * stride;
  const auto move = [&](unsigned start, bool is_whole) INLINED {
    Unit<UNIT> units[BATCH];
#pragma unroll
    for (unsigned j = 0; j < BATCH; j++) {
      const unsigned piece = least(start + 32 * j, count * UNITS - 1);
      units[j] = is_whole ? load((entries + start / UNITS)[(start % UNITS + 32 * j) / UNITS],
                                 (start + 32 * j) % UNITS)
                          : load(entries[piece / UNITS], piece % UNITS);
    }
#pragma unroll
    for (unsigned j = 0; j < BATCH; j++) {
      const unsigned piece = start + 32 * j;
      Unit<UNIT> *place = IS_STRIDED
                              ? (Unit<UNIT> *)(origin + piece / UNITS * stride) + piece % UNITS
                              : (Unit<UNIT> *)origin + start + 32 * j;
      if (is_whole || piece < count * UNITS) *place = units[j];
    }
  };
  unsigned done = 0;
#pragma unroll 1
  for (; done + 32 * BATCH <= count * UNITS; done += 32 * BATCH) move(done + lane_id(), true);
  if (done < count * UNITS) move(done + lane_id(), false);
}

DEVICE int64_t value_stride(const strake_places &values) {
  return STRIDED_VALUES ? values.stride : VALUE_BYTES;
}

DEVICE const char *first_value(const strake_places &values, const Side &side) {
  return values.data + (int64_t)side.first * value_stride(values);
}

DEVICE void prefetch_values(const strake_places &values, const Side &side) {
  const unsigned bytes = side.count * VALUE_BYTES;
  if (values.data && bytes >= 32)
    prefetch_bytes((uintptr_t)first_value(values, side), bytes - 16 & ~15u);
}

#if VALUE_UNITS
DEVICE void store_values(const strake_merge_arguments &job, const Tile &tile, uint64_t first,
                         const uint16_t *entries, unsigned count) {
  const char *a = first_value(job.a_values, tile.a), *b = first_value(job.b_values, tile.b);
  store_pieces<VALUE_UNIT, VALUE_UNITS, STRIDED_VALUES>(
      job.values, first, entries, count, [&](unsigned entry, unsigned unit) INLINED {
        const bool is_b = KEEPS & STRAKE_KEEPS_B && entry >= tile.b.begin;
        const unsigned i = (entry - (is_b ? tile.b.begin : tile.a.begin)) / KEY_BYTES;
        if (INDEXED & (is_b ? STRAKE_KEEPS_B : STRAKE_KEEPS_A)) {
          Bits<uint64_t, VALUE_UNIT> index;
          index.value = (is_b ? tile.b.first : tile.a.first) + i;
          return index.unit[0];
        }
        const int64_t stride = is_b ? value_stride(job.b_values) : value_stride(job.a_values);
        return ((const Unit<VALUE_UNIT> *)((is_b ? b : a) + i * stride))[unit];
      });
}
#endif

/* Called by a whole warp, once all its lanes have written their entries. */
DEVICE void store_items(const strake_merge_arguments &job, const Tile &tile, uint64_t first,
                        const Entry *entries, unsigned count) {
#if CARRIES_KEYS
  constexpr unsigned WARP_BYTES = 32 * ITEMS * KEY_BYTES;
  char *to = job.keys.data + first * KEY_BYTES;
  if (count < 32 * ITEMS || (uintptr_t)to % 16)
    return store_staged<WARP_BYTES, alignof(strake_key)>(to, (const char *)entries,
                                                         count * KEY_BYTES);
#pragma unroll
  for (unsigned start = 0; start < WARP_BYTES; start += 512)
    if (start + 512 <= WARP_BYTES || start + 16 * lane_id() < WARP_BYTES)
      ((uint4 *)(to + start))[lane_id()] = ((const uint4 *)entries)[start / 16 + lane_id()];
#else
  if (job.keys.data)
    store_pieces<KEY_UNIT, KEY_BYTES / KEY_UNIT, STRIDED_KEYS>(
        job.keys, first, entries, count, [&](unsigned entry, unsigned unit) INLINED {
          return ((const Unit<KEY_UNIT> *)(tile.stage + entry))[unit];
        });
#if VALUE_UNITS
  store_values(job, tile, first, entries, count);
#endif
#endif
}
