/* A block's table in shared memory: evenly spaced keys from a range, or all of a short one.
 *   THREADS, NEEDLES  in a block, and of each thread
 *   TABLE_BYTES */
constexpr unsigned TILE_NEEDLES = THREADS * NEEDLES, TABLE_ITEMS = TABLE_BYTES / sizeof(Held);

/* Each of COUNT bounds lies from its `at` to `length` keys further, and `at` moves to it. Places go
 * up by SCALE for each key. All take the same steps, so the loads overlap and nothing diverges.
 * With IS_UNEVEN the halves differ a little, which keeps a warp's probes from meeting in one bank.
 */
template <bool IS_UPPER, unsigned COUNT, unsigned SCALE, bool IS_UNEVEN, class Index, class Keys>
DEVICE void narrow(const Search &search, const Keys &keys, Index length, const Held *needles,
                   Index *at) {
#pragma unroll 1
  while (length) {
    const Index half = (length + 1) / 2 - (IS_UNEVEN ? length / 97 : 0);
    Index further[COUNT];
    Held probed[COUNT];
#pragma unroll
    for (unsigned j = 0; j < COUNT; j++) {
      further[j] = at[j] + half * SCALE;
      probed[j] = keys(further[j] - SCALE);
    }
#pragma unroll
    for (unsigned j = 0; j < COUNT; j++)
      at[j] = search.counts<IS_UPPER>(probed[j], needles[j]) ? further[j] : at[j];
    length -= half;
  }
}

struct Table {
  unsigned address; /* in shared memory */
  Place low = 0, high = 0, gap = 1;
  unsigned count = 0;

  /* The compiler would work out an address that it knows anew for each access. */
  DEVICE explicit Table(char *shared) : address(uniform(__cvta_generic_to_shared(shared))) {}

  /* Called by the whole block. It takes the last key of each `gap`, at most `room` in all. */
  DEVICE void fill(const GlobalKeys &keys, Place from, Place to, unsigned room) {
    low = from, high = to;
    if (high - low <= room) {
      gap = 1, count = high - low;
      copy(keys.from(low));
    } else {
      gap = (high - low) / (room + 1) + 1, count = (high - low) / gap;
      copy(keys.from(low + gap - 1, gap));
    }
    __syncthreads();
  }

  /* Each needle's bound among the keys is then at most gap - 1 past its `at`. */
  template <bool IS_UPPER>
  DEVICE void look_up(const Search &search, const Held *needles, Place *at) const {
    unsigned addresses[NEEDLES];
#pragma unroll
    for (unsigned j = 0; j < NEEDLES; j++) addresses[j] = address;
    const auto keys = [](unsigned place) INLINED { return *item_at(place); };
    narrow<IS_UPPER, NEEDLES, sizeof(Held), true>(search, keys, count, needles, addresses);
#pragma unroll
    for (unsigned j = 0; j < NEEDLES; j++) {
      const unsigned before = (addresses[j] - address) / (unsigned)sizeof(Held);
      at[j] = gap == 1 ? low + before : least<Place>(low + before * gap, high - (gap - 1));
    }
  }

 private:
  static DEVICE Held *item_at(unsigned address) {
    return (Held *)__cvta_shared_to_generic(address);
  }

  DEVICE void copy(const GlobalKeys &keys) const {
    constexpr unsigned BATCH = most<unsigned>(48 / most<unsigned>(sizeof(Held), 4), 1);
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < count; first += BATCH * THREADS) {
      /* Past the end it loads the last key again, so that the loads need no tests. */
      Held held[BATCH];
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) held[j] = keys(least(first + j * THREADS, count - 1));
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++)
        if (j * THREADS < count - first) (item_at(address) + first)[j * THREADS] = held[j];
    }
  }
};
