/* A warp's shared memory: its inputs arrive there, and are turned into Staged items in place.
 *   STAGES_INPUTS  whether the loaded arrays arrive whole, rather than item by item
 *   WARP_BYTES     the memory's size
 *   PADDED_PITCH   if not 0, each row of items starts at a multiple of this many places
 * The Staged items overwrite the first staged array. The others follow it. */
#if STRAKE_HAS_ACCUMULATOR
using Staged = strake_acc;
#define LOADED_INPUTS STRAKE_MAP_INPUTS
#else
using Staged = strake_outputs;
#define LOADED_INPUTS STRAKE_INPUTS
#endif

constexpr unsigned WARP_ITEMS = 32 * ITEMS * ROUNDS;
constexpr unsigned TILE_ITEMS = WARPS * WARP_ITEMS;
constexpr unsigned STAGED_BYTES = WARP_ITEMS * sizeof(Staged);
constexpr unsigned SPARE_BYTES = 64; /* after each array, for its misalignment */

#define ARRAY_SIZE(k, KIND) \
  (STAGES_INPUTS && IS_ARRAY<KIND##_View<strake_in##k>> ? sizeof(strake_in##k) : 0),

constexpr unsigned array_bytes(unsigned k) {
  constexpr unsigned sizes[8] = {LOADED_INPUTS(ARRAY_SIZE)};
  return WARP_ITEMS * sizes[k];
}

constexpr unsigned arrays_before(unsigned k) {
  return k ? arrays_before(k - 1) + (array_bytes(k - 1) > 0) : 0;
}

/* The first array ends with the Staged items if it is the shorter, so that converting items in
 * order never overwrites one still to be read. */
constexpr unsigned array_offset(unsigned k) {
  unsigned end = 0;
  for (unsigned j = 0; j < k; j++)
    if (array_bytes(j))
      end =
          ((end ? end + array_bytes(j) : most(STAGED_BYTES, array_bytes(j))) + SPARE_BYTES + 127) &
          ~127;
  return end ? end : STAGED_BYTES - least(STAGED_BYTES, array_bytes(k));
}

#define CHECK_STAGE(k, KIND) \
  static_assert(array_offset(k) + array_bytes(k) + SPARE_BYTES <= WARP_BYTES || !array_bytes(k));
LOADED_INPUTS(CHECK_STAGE)
static_assert(STAGED_BYTES + SPARE_BYTES <= WARP_BYTES);

DEVICE unsigned items_within(size_t first, size_t end, unsigned limit) {
  return first < end ? least<size_t>(end - first, limit) : 0;
}

template <class View>
DEVICE uintptr_t address_of(const View &view, size_t i) {
  if constexpr (IS_ARRAY<View>)
    return (uintptr_t)&view[i];
  else
    return 0;
}

#define PREFETCH_INPUT(k, KIND) \
  if (array_bytes(k)) prefetch_bytes(address_of(views.in##k, first), WARPS *array_bytes(k));

/* Asks L2 for the tile `ahead` - 1 after `tile`. With 1 and the block's number, that hides the
 * ticket. */
DEVICE void prefetch_tile(const Views &views, size_t n, uint32_t tile, uint32_t ahead) {
  const size_t first = ((size_t)tile + ahead - 1) * TILE_ITEMS;
  if (threadIdx.x != 32 * WARPS - 1 || !ahead || first + TILE_ITEMS + 16 > n) return;
  LOADED_INPUTS(PREFETCH_INPUT);
}

#define STAGE_INPUT(k, KIND) stage_input<k>(loader, views.in##k);
#define READ_INPUT(k, KIND) \
  inputs[j].STRAKE_ITEM(k) = read_input<k, strake_in##k>(views.in##k, index_of(place));

struct WarpStage {
  const Views &views;
  size_t n;
  char *memory;
  size_t first;
  unsigned count;
  unsigned row_length; /* with PADDED_PITCH */
  unsigned skipped;    /* leading places that hold no item of the call's */

  DEVICE Staged *items() const { return (Staged *)memory; }

  /* From a place in the stage to an item's distance from `first`. */
  DEVICE unsigned index_of(unsigned place) const {
    return PADDED_PITCH ? place / PITCH * row_length + place % PITCH : place;
  }

  DEVICE bool has_item(unsigned place) const {
    return (!PADDED_PITCH || place % PITCH < row_length) && index_of(place) < count &&
           place >= skipped;
  }

  DEVICE unsigned places() const { return PADDED_PITCH ? WARP_ITEMS : count; }

  /* Makes arrays_before(8) copies. */
  DEVICE void start(const WarpLoader &loader) const { LOADED_INPUTS(STAGE_INPUT) }

  /* Starts the loads, calls meanwhile(), and waits for them. */
  template <class Meanwhile>
  DEVICE void load(uint64_t *barrier, const Meanwhile &meanwhile) const {
    const WarpLoader loader(barrier, most(arrays_before(8), 1u));
    start(loader);
    meanwhile();
    if constexpr (arrays_before(8) > 0) loader.wait();
  }

  /* Calls visit(place, has_item, inputs) on all lanes at once, for rising places. It may store a
   * Staged item at that place or any earlier one. */
  template <class Visit>
  DEVICE void visit_inputs(const Visit &visit) const {
    constexpr unsigned BATCH =
        most(sizeof(strake_inputs), sizeof(Staged)) > 32 ? 1 : least(WARP_ITEMS / 32, 8u);
#pragma unroll 1
    for (unsigned start = 0; start < places(); start += 32 * BATCH) {
      strake_inputs inputs[BATCH];
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const unsigned place = start + 32 * j + lane_id();
        if (!has_item(place)) continue;
        LOADED_INPUTS(READ_INPUT)
      }
      __syncwarp();
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const unsigned place = start + 32 * j + lane_id();
        visit(place, has_item(place), inputs[j]);
      }
    }
  }

 private:
  static constexpr unsigned PITCH = most(PADDED_PITCH, 1);

  /* Padding spreads the items out, so the first array starts later by as much. */
  template <unsigned K, class T>
  DEVICE char *array_memory() const {
    constexpr unsigned OFFSET = array_offset(K);
    if constexpr (!PADDED_PITCH || arrays_before(K) > 0) return memory + OFFSET;
    return memory + OFFSET + ((WARP_ITEMS - index_of(WARP_ITEMS)) * (unsigned)sizeof(T) + 31 & ~31);
  }

  template <unsigned K, template <class> class View, class T>
  DEVICE void stage_input(const WarpLoader &loader, const View<T> &view) const {
    if constexpr (array_bytes(K) > 0)
      loader.copy(array_memory<K, T>(), (const char *)&view[first], count * sizeof(T),
                  (const char *)&view[0], (const char *)&view[n]);
  }

  template <unsigned K, class T, class View>
  DEVICE T read_input(const View &view, unsigned index) const {
    if constexpr (array_bytes(K) > 0)
      return ((const T *)(array_memory<K, T>() + address_of(view, first) % 16))[index];
    else
      return view[first + index];
  }
};
