/* Packs a warp's marked items in its stage, over the inputs that it has read. */

/* How many marks of a batch come before the lane's own in each row. Several rows share a word, and
 * so its shuffles. */
class Ranks {
 public:
  DEVICE explicit Ranks(uint32_t marks) {
#pragma unroll
    for (unsigned r = 0; r < BATCH_ROWS; r++)
      before[r / FIELDS] += __popc(marks & ((1u << LANE_ITEMS) - 1) << r * LANE_ITEMS) << shift(r);
#pragma unroll
    for (unsigned i = 0; i < WORDS; i++) {
      const uint32_t through = warp_inclusive_sum(before[i]);
      before[i] = through - before[i];
      all[i] = __shfl_sync(ALL_LANES, through, 31);
    }
  }

  DEVICE unsigned before_lane(unsigned row) const { return field(before, row); }
  DEVICE unsigned in_row(unsigned row) const { return field(all, row); }

 private:
  static constexpr unsigned FIELD_BITS = ROW_PLACES < 256 ? 8 : 16, FIELDS = 32 / FIELD_BITS;
  static constexpr unsigned WORDS = (BATCH_ROWS + FIELDS - 1) / FIELDS;
  uint32_t before[WORDS] = {}, all[WORDS];

  static constexpr unsigned shift(unsigned row) { return row % FIELDS * FIELD_BITS; }
  static DEVICE unsigned field(const uint32_t *words, unsigned row) {
    return words[row / FIELDS] >> shift(row) & (1u << FIELD_BITS) - 1;
  }
};

DEVICE void stage_result(Staged *to, const strake_inputs &inputs) {
  if constexpr (sizeof(Staged) <= 64)
    store_wide(to, strake_apply(inputs));
  else
    *to = strake_apply(inputs);
}

/* Puts the marked items of the batch at `start` from place `kept` on, and with HAS_REST the others
 * right after them. Returns the place after the marked. */
DEVICE unsigned pack_batch(const WarpStage &stage, unsigned start, uint32_t marks, unsigned kept) {
  const unsigned place = start + LANE_ITEMS * lane_id();
  Row rows[BATCH_ROWS];
#pragma unroll
  for (unsigned r = 0; r < BATCH_ROWS; r++)
    rows[r] =
        read_row(stage, place + r * ROW_PLACES,
                 HAS_REST ? place + r * ROW_PLACES < stage.count : marks >> r * LANE_ITEMS & 1);
  const Ranks ranks(marks);
  unsigned end = kept;
#pragma unroll
  for (unsigned r = 0; r < BATCH_ROWS; r++) end += ranks.in_row(r);
  __syncwarp();
#pragma unroll
  for (unsigned r = 0; r < BATCH_ROWS; r++) {
    const unsigned rank = kept + ranks.before_lane(r);
    Staged *to = stage.items() + rank;
    Staged *rest = stage.items() + (end + place + r * ROW_PLACES - rank);
#pragma unroll
    for (unsigned j = 0; j < LANE_ITEMS; j++) {
      const bool is_marked = marks >> (r * LANE_ITEMS + j) & 1;
      if (HAS_REST || is_marked) stage_result(!HAS_REST || is_marked ? to : rest, rows[r].item[j]);
      if (is_marked)
        to++;
      else
        rest++;
    }
    kept += ranks.in_row(r);
  }
  return end;
}

/* The rejected items would overwrite unread ones, so with HAS_REST each batch keeps its places. */
DEVICE void pack_kept(const WarpStage &stage, Marks marks) {
  unsigned kept = 0;
#pragma unroll 1
  for (unsigned start = 0; start < stage.count; start += BATCH_PLACES) {
    const uint32_t batch = marks.rotate();
    if (HAS_REST || __any_sync(ALL_LANES, batch))
      kept = pack_batch(stage, start, batch, HAS_REST ? start : kept);
  }
  __syncwarp();
}
