/* A block's state in a pass. Each warp has an equal run of a tile, in rows of 32 items.
 *   ITEMS  for each thread; odd, or keys that count up would share a bank */
constexpr int WARPS = THREADS / 32, SHARE = 32 * ITEMS, TILE = THREADS * ITEMS;
constexpr int SENTINELS = 24;
constexpr uint32_t NO_TILE = ~0u;
static_assert(THREADS == 2 * BINS, "half of a block publishes while the other half looks back");

template <bool>
struct SignedIndex {
  using Type = int;
};
template <>
struct SignedIndex<true> {
  using Type = int64_t;
};
using Offset = SignedIndex<IS_WIDE>::Type;

struct alignas(8) Span {
  int start, size; /* of a bin, in the stage */
};

struct alignas(2 * sizeof(Offset)) Run {
  Offset shift; /* from a bin's places in the stage to those in the output */
  int end;
};

struct Shared {
  Item stage[TILE + SENTINELS]; /* a tile in order of digit */
  /* Counts, then byte offsets in the stage. The last 32 are dummies. */
  alignas(16) uint32_t cursor[WARPS][BINS + 32];
  Span span[2][BINS]; /* for both tiles in flight */
  Run run[BINS];
  uint32_t warp_total[BINS / 32], ticket;

  /* The pass. It is here because the registers are full, and one spill can cost a fifth. */
  Arrays from, to;
  Index n;
  Key sorted_bits; /* those that the codes are in order of after this pass; 0 if none is kept */
  uint32_t tiles, place, number, started;
  bool has_ended;
  bool reads_records, writes_records, encodes, decodes, makes_indices, by_rank, distrusts_atomics;
};
static_assert(sizeof(Shared) <= SHARED_BYTES);

struct Block {
  const strake_sort_arguments &job;
  Shared &s;
  const uint32_t lane, warp;

  DEVICE Index n() const { return HAS_LIMIT ? s.n : job.n; }
  DEVICE uint32_t tiles() const { return HAS_LIMIT ? uniform(s.tiles) : job.tiles; }
  DEVICE bool is_whole(uint32_t tile) const {
    return HAS_LIMIT ? uniform(tile < n() / TILE) : tile < n() / TILE;
  }
  DEVICE int items_in(uint32_t tile) const { return least<Index>(n() - (Index)tile * TILE, TILE); }
  DEVICE Index first_of_thread(uint32_t tile) const {
    return (Index)tile * TILE + warp * SHARE + lane;
  }
  DEVICE uint32_t take_ticket() const { return atomicAdd(job.control->ticket[s.number], 1u); }

  DEVICE void clear_counts() const {
    __syncwarp();
#pragma unroll
    for (int j = 0; j < BINS / 128; j++) ((uint4 *)s.cursor[warp])[32 * j + lane] = {};
    __syncwarp();
  }

  /* These three serve any pass, for the slower paths. items[j] is read from index_of(j). */
  template <int COUNT, class IndexOf>
  DEVICE void read_all(Item (&items)[COUNT], const IndexOf &index_of) const {
    const Arrays from = s.from;
    if (HAS_RECORDS && s.reads_records) {
#pragma unroll
      for (int j = 0; j < COUNT; j++) items[j] = (Spare{from.keys} + index_of(j)).load();
    } else if (VALUE_BYTES && s.makes_indices) {
#pragma unroll
      for (int j = 0; j < COUNT; j++)
        items[j] = item_of(load_global<KEY_BYTES>((from + index_of(j)).keys), index_of(j));
    } else {
#pragma unroll
      for (int j = 0; j < COUNT; j++) items[j] = (from + index_of(j)).load();
    }
    if (s.encodes)
#pragma unroll
      for (Item &item : items) item.set_key(encode(job.order, item.key()));
  }

  DEVICE void write(bool is_wanted, Offset i, const Item &item) const {
    const Key key = s.decodes ? decode(job.order, item.key()) : item.key();
    if (HAS_RECORDS && s.writes_records)
      (Spare{s.to.keys} + i).store_when(is_wanted, key, item.value());
    else
      (s.to + i).store_when(is_wanted, key, item.value());
  }

  DEVICE uint32_t digit_of_rank(const Item &item) const {
    return digit(rank_of(job.order, item.key()), s.place);
  }
};
