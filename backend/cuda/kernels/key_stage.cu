/* A warp's keys in its shared memory, and which of them start a run.
 *   KEYS_OFFSET  where the first array of keys is in that memory. The others follow it. */
static_assert(ITEMS <= 32);

template <class View>
constexpr bool IS_INDEX = IS_SAME<View, INDEX_View<uint64_t>>;

#define KEY_VIEW(k, KIND) KIND##_View<strake_key##k>
#define KEY_SIZE(k, KIND) (IS_INDEX<KEY_VIEW(k, KIND)> ? 0 : sizeof(strake_key##k)),
/* A bulk copy keeps an array's distance from a multiple of 16, which is too few for some types. */
#define KEY_IS_BULK(k, KIND) (IS_ARRAY<KEY_VIEW(k, KIND)> && alignof(strake_key##k) <= 16)
#define COUNT_BULK_KEY(k, KIND) +KEY_IS_BULK(k, KIND)

constexpr unsigned key_bytes(unsigned k) {
  constexpr unsigned sizes[4] = {STRAKE_KEYS(KEY_SIZE)};
  return WARP_ITEMS * sizes[k];
}

constexpr unsigned key_offset(unsigned k) {
  if (k == 0) return KEYS_OFFSET;
  return key_offset(k - 1) + (key_bytes(k - 1) ? key_bytes(k - 1) + SPARE_BYTES + 127 & ~127 : 0);
}

constexpr unsigned BULK_KEYS = 0 STRAKE_KEYS(COUNT_BULK_KEY);

/* Whether a thread can read its keys as whole vectors. */
constexpr bool KEYS_ARE_VECTORS = key_bytes(0) == WARP_ITEMS * sizeof(strake_keys) &&
                                  16 % sizeof(strake_keys) == 0 &&
                                  ITEMS * sizeof(strake_keys) >= 16;

template <class T>
DEVICE T &item_of(const strake_column &column, size_t i) {
  return *(T *)(column.data + (int64_t)i * column.stride);
}

/* Done once for a warp, it leaves each store with less arithmetic. */
DEVICE strake_column from_item(const strake_column &column, size_t first) {
  char *data = &item_of<char>(column, first);
  asm("" : "+l"(data));
  __builtin_assume(__isGlobal(data));
  return {data, column.stride, column.bytes};
}

#define START_KEY(k, KIND) start_key<k, strake_key##k, KEY_IS_BULK(k, KIND)>(loader);
#define ALIGN_KEY(k, KIND) align_key<k, strake_key##k, KEY_IS_BULK(k, KIND)>();
#define READ_EARLIER_KEY(k, KIND) \
  earlier.STRAKE_ITEM(k) = key_in_memory<k, strake_key##k>(first - 1);
#define READ_KEY(k, KIND) keys.STRAKE_ITEM(k) = staged_key<k, strake_key##k>(place);
#define COPY_KEY(k, KIND) copy_key<k, strake_key##k>(to[k], run, place);
#define PREFETCH_KEY(k, KIND) \
  if (KEY_IS_BULK(k, KIND))   \
    prefetch_bytes((uintptr_t)&item_of<char>(keys[k], first), WARPS *key_bytes(k));

/* As prefetch_tile. */
DEVICE void prefetch_keys(const strake_column *keys, size_t n, uint32_t tile, uint32_t ahead) {
  const size_t first = ((size_t)tile + ahead - 1) * TILE_ITEMS;
  if (threadIdx.x != 32 * WARPS - 1 || !ahead || first + TILE_ITEMS + 16 > n) return;
  STRAKE_KEYS(PREFETCH_KEY)
}

struct KeyStage {
  const strake_column *columns;
  size_t n;
  char *memory;
  size_t first;
  unsigned count;
  strake_keys earlier; /* in lane 0, those of the item before the warp's first */

  /* Makes BULK_KEYS copies. */
  DEVICE void start(const WarpLoader &loader) {
    STRAKE_KEYS(START_KEY)
    if (lane_id() == 0 && first && count) {
      STRAKE_KEYS(READ_EARLIER_KEY)
    }
  }

  /* Once the copies have arrived: bit i is set if the thread's item i starts a run. */
  DEVICE uint32_t find_heads() const {
    STRAKE_KEYS(ALIGN_KEY)
    __syncwarp();
    if constexpr (KEYS_ARE_VECTORS)
      if (count == WARP_ITEMS) return heads_from_vectors<strake_keys>();
    return heads_from_ballots();
  }

  DEVICE void copy_keys(const strake_column *to, size_t run, unsigned place) const {
    STRAKE_KEYS(COPY_KEY)
  }

 private:
  template <unsigned K, class T>
  DEVICE T *array() const {
    constexpr unsigned OFFSET = key_offset(K);
    return (T *)(memory + OFFSET);
  }

  template <unsigned K, class T>
  DEVICE T key_in_memory(size_t i) const {
    if constexpr (key_bytes(K) == 0)
      return i;
    else
      return item_of<T>(columns[K], i);
  }

  template <unsigned K, class T>
  DEVICE T staged_key(unsigned place) const {
    if constexpr (key_bytes(K) == 0)
      return first + place;
    else
      return array<K, T>()[place];
  }

  template <unsigned K, class T, bool IS_BULK>
  DEVICE void start_key(const WarpLoader &loader) const {
    if constexpr (IS_BULK) {
      const T *keys = (const T *)columns[K].data;
      loader.copy(array<K, char>(), (const char *)(keys + first), count * sizeof(T),
                  (const char *)keys, (const char *)(keys + n));
    } else if constexpr (key_bytes(K) > 0) {
#pragma unroll(sizeof(T) <= 16 ? 8 : 1)
      for (unsigned place = lane_id(); place < count; place += 32)
        array<K, T>()[place] = key_in_memory<K, T>(first + place);
    }
  }

  template <unsigned K, class T, bool IS_BULK>
  DEVICE void align_key() const {
    /* A warp's keys fill whole vectors, so all warps have the array's own shift. */
    const unsigned shift = (uintptr_t)columns[K].data % 16;
    if constexpr (IS_BULK)
      if (shift) remove_shift<key_bytes(K), alignof(T)>(array<K, char>(), shift);
  }

  template <unsigned K, class T>
  DEVICE void copy_key(const strake_column &to, size_t run, unsigned place) const {
    if constexpr (key_bytes(K) == 0)
      store_number(to, run, first + place);
    else if (to.bytes)
      item_of<T>(to, run) = array<K, T>()[place];
  }

  DEVICE strake_keys read(unsigned place) const {
    strake_keys keys;
    STRAKE_KEYS(READ_KEY)
    return keys;
  }

  DEVICE uint32_t heads_from_ballots() const {
    const unsigned own = lane_id() * ITEMS;
    uint32_t heads = 0;
#pragma unroll(sizeof(strake_keys) <= 32 && !KEYS_ARE_VECTORS ? 4 : 1)
    for (unsigned start = 0; start < count; start += 32) {
      const unsigned place = start + lane_id();
      bool is_head = place < count;
      if (is_head && (place || first))
        is_head = !strake_equal(pick(place > 0, read(place - (place > 0)), earlier), read(place));
      const uint32_t word = __ballot_sync(ALL_LANES, is_head);
      if (start / 32 == own / 32) heads = word;
    }
    return heads >> own % 32 & ~0u >> (32 - ITEMS);
  }

  /* To spread the lanes over the banks, each starts at a different one of its vectors. */
  template <class Keys>
  DEVICE uint32_t heads_from_vectors() const {
    constexpr unsigned LENGTH = 16 / sizeof(Keys), VECTORS = ITEMS / LENGTH;
    const Keys *own = array<0, Keys>() + lane_id() * ITEMS;
    const unsigned origin = lane_id() % 8 * least(VECTORS, 8u) / 8 * LENGTH;
    const Keys before_own = pick(lane_id() > 0, own[-(lane_id() > 0)], earlier);
    const bool owns_item_0 = first == 0 && lane_id() == 0;
    Keys before = own[origin - (origin > 0)];
    uint32_t turned = 0;
#pragma unroll
    for (unsigned step = 0; step < ITEMS; step += LENGTH) {
      const unsigned at = (origin + step) % ITEMS;
      const auto vector = load_wide<Pack<Keys, LENGTH>>(own + at);
      before = pick(at == 0, before_own, before);
#pragma unroll
      for (unsigned i = 0; i < LENGTH; i++) {
        if ((step + i == 0 && owns_item_0) || !strake_equal(before, vector.item[i]))
          turned |= 1u << (step + i);
        before = vector.item[i];
      }
    }
    const uint64_t heads = (uint64_t)turned << origin;
    return (uint32_t)(heads | heads >> ITEMS) & ~0u >> (32 - ITEMS);
  }
};
