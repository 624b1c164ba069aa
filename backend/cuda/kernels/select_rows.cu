/* How a select reads its stage. A row is LANE_ITEMS adjacent items for each lane, which it reads in
 * one access. A batch is the BATCH_ROWS rows that a warp holds in registers at once.
 *   HAS_REST  whether the rejected items are stored too */
enum ViewKind { NO_KIND, ARRAY_KIND, STRIDED_KIND, VALUE_KIND, INDEX_KIND, POINTER_KIND };
#define KIND_OF_INPUT(k, KIND) KIND##_KIND,
#define SIZE_OF_INPUT(k, KIND) sizeof(strake_in##k),

constexpr ViewKind input_kind(unsigned k) {
  constexpr ViewKind kinds[8] = {STRAKE_INPUTS(KIND_OF_INPUT)};
  return kinds[k];
}

constexpr bool is_unstaged(unsigned k) {
  return (input_kind(k) == ARRAY_KIND || input_kind(k) == STRIDED_KIND) && !array_bytes(k);
}

/* Whether the stage has all that packing will read. */
constexpr bool stages_all() {
  for (unsigned k = 0; k < 8; k++)
    if (is_unstaged(k) || input_kind(k) == POINTER_KIND) return false;
  return true;
}

/* The most items of `size` bytes in `bytes`, as a power of two. */
constexpr unsigned items_in(unsigned bytes, unsigned size) {
  return bytes >= 2 * size ? 2 * items_in(bytes / 2, size) : 1;
}

/* Each batch of a partition is stored on its own, and long stores waste less at their ends. */
constexpr unsigned BATCH_ITEMS = least(least<unsigned>(ITEMS, HAS_REST ? 32 : 16),
                                       items_in(128, most(sizeof(strake_inputs), sizeof(Staged))));

constexpr unsigned lane_items() {
  constexpr unsigned sizes[8] = {STRAKE_INPUTS(SIZE_OF_INPUT)};
  unsigned items = least(BATCH_ITEMS, items_in(16, sizeof(Staged)));
  for (unsigned k = 0; k < 8; k++) {
    if (is_unstaged(k)) return 1;
    if (array_bytes(k)) items = least(items, items_in(16, sizes[k]));
  }
  return items;
}

constexpr unsigned LANE_ITEMS = lane_items();
constexpr unsigned BATCH_ROWS = BATCH_ITEMS / LANE_ITEMS;
constexpr unsigned ROW_PLACES = 32 * LANE_ITEMS;
constexpr unsigned BATCH_PLACES = 32 * BATCH_ITEMS;

using Row = Pack<strake_inputs, LANE_ITEMS>;

template <unsigned K, class T, class View>
DEVICE void align_array(const WarpStage &stage, const View &view) {
  if constexpr (array_bytes(K) > 0) {
    const unsigned shift = address_of(view, stage.first) % 16;
    if (shift) remove_shift<array_bytes(K), alignof(T)>(stage.memory + array_offset(K), shift);
  }
}

#define ALIGN_ARRAY(k, KIND) align_array<k, strake_in##k>(stage, stage.views.in##k);

/* Moves each staged array to a multiple of 16 bytes, as read_row needs. */
DEVICE void align_arrays(const WarpStage &stage) {
  STRAKE_INPUTS(ALIGN_ARRAY)
  __syncwarp();
}

template <unsigned K, class T, class View>
DEVICE Pack<T, LANE_ITEMS> read_column(const WarpStage &stage, const View &view, unsigned place,
                                       bool is_wanted) {
  Pack<T, LANE_ITEMS> pack;
  if constexpr (array_bytes(K) > 0) {
    constexpr unsigned OFFSET = array_offset(K);
    pack = load_wide<Pack<T, LANE_ITEMS>>(stage.memory + OFFSET + place * sizeof(T));
  } else if (constexpr bool IS_IN_MEMORY = is_unstaged(K); is_wanted || !IS_IN_MEMORY) {
#pragma unroll
    for (unsigned j = 0; j < LANE_ITEMS; j++) pack.item[j] = view[stage.first + place + j];
  }
  return pack;
}

#define READ_COLUMN(k, KIND)                                                                       \
  const auto column##k = read_column<k, strake_in##k>(stage, stage.views.in##k, place, is_wanted); \
  _Pragma("unroll") for (unsigned j = 0; j < LANE_ITEMS; j++) row.item[j].STRAKE_ITEM(k) =         \
      column##k.item[j];

/* The lane's items from `place`. Those past the end are junk, and so are all if not `is_wanted`. */
DEVICE Row read_row(const WarpStage &stage, unsigned place, bool is_wanted) {
  Row row;
  STRAKE_INPUTS(READ_COLUMN)
  return row;
}

/* A bit for each of a lane's items, as a queue of batches, so that no register is indexed. */
class Marks {
 public:
  /* Adds a batch at the back, and drops the one in front. */
  DEVICE void push(uint32_t batch) {
#pragma unroll
    for (unsigned i = 0; i < WORDS; i++)
      word[i] =
          ((uint64_t)(i + 1 < WORDS ? word[i + 1] : batch) << WORD_BITS | word[i]) >> BATCH_ITEMS;
  }

  /* Moves the batch in front to the back, and returns it. */
  DEVICE uint32_t rotate() {
    const uint32_t batch = word[0] & ~0u >> (32 - BATCH_ITEMS);
    push(batch);
    return batch;
  }

  DEVICE unsigned count() const {
    unsigned count = 0;
#pragma unroll
    for (unsigned i = 0; i < WORDS; i++) count += __popc(word[i]);
    return count;
  }

 private:
  static constexpr unsigned WORD_BITS = least(ITEMS, 32), WORDS = ITEMS / WORD_BITS;
  uint32_t word[WORDS] = {};
};
