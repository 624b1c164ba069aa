/* Each warp writes an equal share of the stage. */

DEVICE Item staged_if(bool is_wanted, const Shared &s, int at) {
  Item item = {};
  if (is_wanted) item = s.stage[at];
  return item;
}

/* Each item looks up its own bin. */
template <class DigitOf, class Put>
DEVICE void write_short_runs(const Shared &s, int at, int stop, const DigitOf &digit_of,
                             const Put &put) {
  constexpr int ROWS = 4;
#pragma unroll 1
  for (at += lane_id(); at < stop; at += 32 * ROWS) {
    Item item[ROWS];
    Offset shift[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) item[r] = staged_if(at + 32 * r < stop, s, at + 32 * r);
#pragma unroll
    for (int r = 0; r < ROWS; r++) shift[r] = s.run[digit_of(item[r])].shift;
#pragma unroll
    for (int r = 0; r < ROWS; r++) put(at + 32 * r < stop, shift[r] + at, 32 * r, item[r]);
  }
}

/* A store that fills part of a 32-byte sector is dear, so each row of a run starts on a sector. */
template <int KEY_STRIDE, class DigitOf, class Put>
DEVICE void write_long_runs(const Shared &s, int at, int stop, const DigitOf &digit_of,
                            const Put &put) {
  constexpr int ROWS = sizeof(Item) == 4 ? 6 : 3,
                SECTOR = most(32 / KEY_STRIDE, VALUE_BYTES == 4 && KEY_STRIDE == KEY_BYTES ? 8 : 1);
  const int skew = (uint32_t)(uintptr_t)s.to.keys / KEY_STRIDE;
  while (at < stop) {
    const Run run = s.run[digit_of(s.stage[at])];
    const int end = least(run.end, stop);
    const uint32_t length = end - at;
#pragma unroll 1
    for (int row = at - ((int)run.shift + at + skew & SECTOR - 1); row < end; row += 32 * ROWS) {
      const int i = row + lane_id();
      const uint32_t nth = i - at;
      Item item[ROWS];
#pragma unroll
      for (int r = 0; r < ROWS; r++) item[r] = staged_if(nth + 32 * r < length, s, i + 32 * r);
#pragma unroll
      for (int r = 0; r < ROWS; r++) put(nth + 32 * r < length, run.shift + i, 32 * r, item[r]);
    }
    at = end;
  }
}

template <bool RECORDS, bool DECODES>
DEVICE void write_codes(const Block &block, int at, int stop) {
  const Shared &s = block.s;
  const uint32_t place = s.place;
  const Items<RECORDS> to = {s.to.keys, s.to.values};
  const auto digit_of = [&](const Item &item) INLINED { return digit(item.key(), place); };
  const auto put = [&](bool is_wanted, Offset index, int further, const Item &item) INLINED {
    (to + index + further)
        .store_when(is_wanted, DECODES ? decode(block.job.order, item.key()) : item.key(),
                    item.value());
  };
  if (digit_of(s.stage[stop - 1]) - digit_of(s.stage[at]) > ITEMS / 2)
    write_short_runs(s, at, stop, digit_of, put);
  else
    write_long_runs<Items<RECORDS>::KEY_STRIDE>(s, at, stop, digit_of, put);
}

template <bool BY_RANK>
DEVICE void write_stage(const Block &block, uint32_t tile) {
  const int at = block.warp * SHARE, stop = least(at + SHARE, block.items_in(tile));
  if (at >= stop) return;
  if constexpr (BY_RANK)
    write_short_runs(
        block.s, at, stop, [&](const Item &item) INLINED { return block.digit_of_rank(item); },
        [&](bool is_wanted, Offset index, int further, const Item &item)
            INLINED { block.write(is_wanted, index + further, item); });
  else if (block.s.decodes)
    write_codes<false, true>(block, at, stop);
  else if (HAS_RECORDS && block.s.writes_records)
    write_codes<HAS_RECORDS, false>(block, at, stop);
  else
    write_codes<false, false>(block, at, stop);
}
