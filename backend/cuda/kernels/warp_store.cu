/* A warp stores 32 adjacent packs that each take several accesses. If each lane stored its own, no
 * access would fill a sector, so the lanes exchange them in shared memory first.
 *   EXCHANGED_BYTES  for each thread; 0 if no output needs them */

template <class T>
constexpr unsigned PACK_UNITS = sizeof(PackOf<T>) / widest_unit(sizeof(PackOf<T>));

/* An odd pitch spreads the lanes over the banks. */
template <class T>
constexpr unsigned EXCHANGE_PITCH = PACK_UNITS<T> | 1;

template <class T, class View>
constexpr bool IS_EXCHANGED = IS_ARRAY<View> &&PACK_UNITS<T> > 1 &&
                              EXCHANGE_PITCH<T> *widest_unit(sizeof(PackOf<T>)) <= EXCHANGED_BYTES;

/* Called by the whole warp. `own` is the lane's place in the array, and has a pack's alignment. */
template <class T>
DEVICE void store_by_warp(T *own, const PackOf<T> &pack) {
  extern __shared__ __align__(16) char exchange[];
  constexpr unsigned UNIT = widest_unit(sizeof pack), UNITS = PACK_UNITS<T>;
  Unit<UNIT> *const units = (Unit<UNIT> *)(exchange + threadIdx.x / 32 * 32 * EXCHANGED_BYTES);
  store_wide(units + lane_id() * EXCHANGE_PITCH<T>, pack);
  __syncwarp();
#pragma unroll
  for (unsigned i = 0; i < UNITS; i++) {
    const unsigned at = 32 * i + lane_id();
    ((Unit<UNIT> *)(own - lane_id() * PACK_ITEMS))[at] =
        units[at + at / UNITS * (EXCHANGE_PITCH<T> - UNITS)];
  }
  __syncwarp();
}

template <class T, class View>
DEVICE void store_pack(const View &view, size_t first, const PackOf<T> &pack, unsigned wanted,
                       bool by_warp) {
  if constexpr (IS_EXCHANGED<T, View>)
    if (by_warp) return store_by_warp(&view[first], pack);
  store_pack(view, first, pack, wanted);
}
