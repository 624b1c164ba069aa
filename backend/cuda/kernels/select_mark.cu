/* Finds the items that a select keeps. A rule is asked about each row in turn, by all lanes, and
 * gives a bit for each item. `items` may be negative, or more than the row has. */
#if STRAKE_HAS_KEYS
#define COPY_KEY(k, KIND) keys.STRAKE_ITEM(k) = inputs.STRAKE_ITEM(k);

/* Keeps the first item of each run. In place, the item before a tile may be overwritten while it
 * is read here, but only by itself. */
class Rule {
 public:
  DEVICE void prepare(const WarpStage &stage) {
    if (SHUFFLES && lane_id() == 31 && stage.first && stage.count)
      last = keys_of(stage.views.read(stage.first - 1));
  }

  DEVICE uint32_t mark(const WarpStage &stage, const Row &row, unsigned place, int items) {
    const bool is_first = stage.first == 0 && place == 0;
    Value before;
    if constexpr (SHUFFLES) {
      const Value own = keys_of(row.item[LANE_ITEMS - 1]);
      before = value_from_lane<Rule>(pick(lane_id() == 31, last, own), lane_id() - 1);
      last = own;
    } else if (items > 0 && !is_first) {
      before = keys_of(stage.views.read(stage.first + place - 1));
    }
    uint32_t marks = 0;
#pragma unroll
    for (int j = 0; j < LANE_ITEMS; j++) {
      const Value keys = keys_of(row.item[j]);
      if (j < items && ((j == 0 && is_first) || !strake_equal(before, keys))) marks |= 1u << j;
      before = keys;
    }
    return marks;
  }

  /* For value_from_lane. */
  using Value = strake_keys;
  static constexpr unsigned UNROLLED = 32;

 private:
  static constexpr bool SHUFFLES = sizeof(Value) <= 32;
  Value last = {}; /* in lane 31, the keys before the row */

  static DEVICE Value keys_of(const strake_inputs &inputs) {
    Value keys;
    STRAKE_KEYS(COPY_KEY)
    return keys;
  }
};
#else
struct Rule {
  DEVICE void prepare(const WarpStage &) {}

  DEVICE uint32_t mark(const WarpStage &, const Row &row, unsigned, int items) {
    uint32_t marks = 0;
#pragma unroll
    for (int j = 0; j < LANE_ITEMS; j++)
      if (j < items && strake_when(row.item[j])) marks |= 1u << j;
    return marks;
  }
};
#endif

DEVICE uint32_t mark_whole_batch(const WarpStage &stage, Rule &rule, unsigned place) {
  Row rows[BATCH_ROWS];
#pragma unroll
  for (unsigned r = 0; r < BATCH_ROWS; r++) rows[r] = read_row(stage, place + r * ROW_PLACES, true);
  uint32_t batch = 0;
#pragma unroll
  for (unsigned r = 0; r < BATCH_ROWS; r++)
    batch |= rule.mark(stage, rows[r], place + r * ROW_PLACES, LANE_ITEMS) << r * LANE_ITEMS;
  return batch;
}

DEVICE uint32_t mark_ragged_batch(const WarpStage &stage, Rule &rule, unsigned start) {
  uint32_t batch = 0;
#pragma unroll 1
  for (unsigned r = 0; start + r * ROW_PLACES < stage.count; r++) {
    const unsigned place = start + r * ROW_PLACES + LANE_ITEMS * lane_id();
    const int items = stage.count - place;
    batch |= rule.mark(stage, read_row(stage, place, items > 0), place, items) << r * LANE_ITEMS;
  }
  return batch;
}

DEVICE Marks mark_kept(const WarpStage &stage, Rule &rule) {
  Marks marks;
#pragma unroll 1
  for (unsigned start = 0; start < WARP_ITEMS; start += BATCH_PLACES)
    marks.push(start + BATCH_PLACES <= stage.count
                   ? mark_whole_batch(stage, rule, start + LANE_ITEMS * lane_id())
                   : mark_ragged_batch(stage, rule, start));
  return marks;
}
