/* Brings a warp's part of a scan into shared memory as accumulators, and stores their prefixes.
 *   STAGES_INPUTS  whether the arrays that `map` reads arrive whole in shared memory
 *   WARP_BYTES     a warp's shared memory
 * The accumulators overwrite the first staged array. The others follow it. */
constexpr unsigned WARP_ITEMS = 32 * ITEMS;
constexpr unsigned TILE_ITEMS = WARPS * WARP_ITEMS;
constexpr unsigned ACC_BYTES = WARP_ITEMS * sizeof(strake_acc);

#define STAGED_SIZE(k, KIND) \
  STAGES_INPUTS &&IS_ARRAY<KIND##_View<strake_in##k>> ? sizeof(strake_in##k) : 0,

constexpr unsigned staged_bytes(unsigned k) {
  constexpr unsigned sizes[8] = {STRAKE_MAP_INPUTS(STAGED_SIZE)};
  return WARP_ITEMS * sizes[k];
}

constexpr unsigned staged_count(unsigned before) {
  return before ? staged_count(before - 1) + (staged_bytes(before - 1) > 0) : 0;
}

/* Where staged array k starts. The first one ends with the accumulators if it is the shorter, so
 * that converting items in order never overwrites one still to be read. */
constexpr unsigned staged_offset(unsigned k) {
  unsigned end = 0;
  for (unsigned j = 0; j < k; j++)
    if (staged_bytes(j))
      end = ((end ? end + staged_bytes(j) : most(ACC_BYTES, staged_bytes(j))) + 143) & ~127;
  return end ? end : ACC_BYTES - least(ACC_BYTES, staged_bytes(k));
}

#define CHECK_STAGE(k, KIND) \
  static_assert(staged_offset(k) + staged_bytes(k) + 16 <= WARP_BYTES || !staged_bytes(k));
STRAKE_MAP_INPUTS(CHECK_STAGE)
static_assert(ACC_BYTES + 16 <= WARP_BYTES);

class WarpItems {
 public:
  const size_t first;
  const unsigned count;

  DEVICE WarpItems(const Views &views, size_t n, size_t first, unsigned count, char *stage)
      : first(first), count(count), views(views), n(n), stage(stage) {}

  DEVICE strake_acc *accumulators() const { return (strake_acc *)stage; }

#define PREFETCH_INPUT(k, KIND) prefetch_input<k>(views.in##k, first);
  /* The tile at `first` must be followed by 16 more items. */
  static DEVICE void prefetch_tile(const Views &views,
                                   size_t first){STRAKE_MAP_INPUTS(PREFETCH_INPUT)}
#define STAGE_INPUT(k, KIND) stage_input<k>(loader, views.in##k);
  DEVICE void load(uint64_t *barrier) const {
    if constexpr (staged_count(8) > 0) {
      const WarpLoader loader(barrier, staged_count(8));
      STRAKE_MAP_INPUTS(STAGE_INPUT)
      loader.wait();
    }
    if constexpr (staged_bytes(0) && !STRAKE_HAS_MAP && IS_SAME<strake_in0, strake_acc>) {
      const unsigned shift = address_of(views.in0, first) % 16;
      if (shift) remove_shift<ACC_BYTES, alignof(strake_acc)>(stage, shift);
    } else {
      map_items();
    }
    __syncwarp();
  }

  DEVICE void store() const {
#if STRAKE_HAS_OUT
    if constexpr (!STRAKE_HAS_FINISH &&
                  IS_SAME<decltype(views.out0), const ARRAY_View<strake_acc> &>)
      store_staged<ACC_BYTES, alignof(strake_acc)>((char *)&views.out0[first], stage,
                                                   count * sizeof(strake_acc));
    else
      finish_items(address_of(views.out0, first) / sizeof(strake_out0) % 32);
#elif STRAKE_HAS_FINISH
    finish_items(0);
#endif
  }

 private:
  const Views &views;
  const size_t n;
  char *const stage;

  template <class View>
  static DEVICE uintptr_t address_of(const View &view, size_t i) {
    if constexpr (IS_ARRAY<View>)
      return (uintptr_t)&view[i];
    else
      return 0;
  }

  template <unsigned K, class View>
  static DEVICE void prefetch_input(const View &view, size_t first) {
    if constexpr (staged_bytes(K) > 0) prefetch_bytes(&view[first], WARPS * staged_bytes(K));
  }

  template <unsigned K, class View>
  DEVICE void stage_input(const WarpLoader &loader, const View &view) const {
    constexpr unsigned OFFSET = staged_offset(K);
    if constexpr (staged_bytes(K) > 0)
      loader.copy(stage + OFFSET, (const char *)&view[first], count * sizeof view[0],
                  (const char *)&view[0], (const char *)&view[n]);
  }

  template <unsigned K, class T, class View>
  DEVICE T read_input(const View &view, unsigned i) const {
    constexpr unsigned OFFSET = staged_offset(K);
    if constexpr (staged_bytes(K) > 0)
      return ((const T *)(stage + OFFSET + address_of(view, first) % 16))[i];
    else
      return view[first + i];
  }

#define READ_MAP_INPUT(k, KIND) \
  items[j].STRAKE_ITEM(k) = read_input<k, strake_in##k>(views.in##k, i);
  DEVICE void map_items() const {
    constexpr unsigned BATCH = sizeof(strake_inputs) > 32 ? 1 : least<unsigned>(ITEMS, 8);
#pragma unroll 1
    for (unsigned start = 0; start < count; start += 32 * BATCH) {
      strake_inputs items[BATCH];
      /* Past the end, a lane rereads the last item: that leaves the loads free of branches. */
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const unsigned i = least(start + 32 * j + lane_id(), count - 1);
        STRAKE_MAP_INPUTS(READ_MAP_INPUT)
      }
      __syncwarp();
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const unsigned i = start + 32 * j + lane_id();
        if (i < count) accumulators()[i] = strake_map(items[j]);
      }
    }
  }

  /* Starts `skew` items early, so that the warp's stores begin on a line's boundary. */
  DEVICE void finish_items(unsigned skew) const {
    constexpr unsigned BATCH =
        sizeof(strake_inputs) + sizeof(strake_acc) > 48 ? 1 : least<unsigned>(ITEMS, 8);
#pragma unroll 1
    for (int start = -(int)skew; start < (int)count; start += 32 * BATCH) {
      strake_inputs items[BATCH];
      strake_acc prefixes[BATCH];
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const unsigned i = start + 32 * j + lane_id();
        if (i >= count) continue;
        if constexpr (STRAKE_HAS_FINISH) items[j] = views.read(first + i);
        prefixes[j] = accumulators()[i];
      }
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const unsigned i = start + 32 * j + lane_id();
        if (i < count) views.write(first + i, strake_finish(prefixes[j], items[j]));
      }
    }
  }
};
