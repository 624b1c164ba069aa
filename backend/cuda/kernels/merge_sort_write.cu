/* Writes `count` staged items from item `first` of an array. place_of(i) is where item i is staged.
 */
template <class PlaceOf>
struct StageWriter {
  const Order &order;
  const Stage &stage;
  Index first;
  uint32_t count;
  const PlaceOf &place_of;

  template <class Key, class Value, bool DECODES>
  DEVICE void store(const strake_item_places to) const {
    const bool keeps_keys = VALUES == STRAKE_VALUES_NONE || to.keys.data;
    const int64_t own = (int64_t)first + threadIdx.x;
    for_first(share_of(count), [&](int j) INLINED {
      Item item = stage.item[place_of(threadIdx.x + j * THREADS)];
      if constexpr (DECODES) item = order.decode(item);
      if constexpr (Key::BYTES != 0)
        if (keeps_keys) item.store<Key>(to.keys, own + j * THREADS);
      if constexpr (Value::BYTES != 0) item.store<Value>(to.values, own + j * THREADS);
    });
  }

  /* A thread moves one unit of an item, and has several in flight. */
  template <class Given, class Moved>
  DEVICE void gather(const strake_places &from, const strake_places &to) const {
    constexpr unsigned UNITS = Given::BYTES / Given::UNIT, BATCH = 4;
    using Piece = Unit<Given::UNIT>;
    const uint32_t pieces = to.data ? count * UNITS : 0;
#pragma unroll 1
    for (uint32_t base = threadIdx.x; base < pieces; base += BATCH * THREADS) {
      Piece held[BATCH];
#pragma unroll
      for (unsigned k = 0; k < BATCH; k++) {
        const uint32_t piece = min(base + k * THREADS, pieces - 1);
        const Item &item = stage.item[place_of(piece / UNITS)];
        held[k] = ((const Piece *)address_of<Given>(from, item.get<Index, Moved>()))[piece % UNITS];
      }
#pragma unroll
      for (unsigned k = 0; k < BATCH; k++) {
        const uint32_t piece = base + k * THREADS;
        if (piece < pieces)
          ((Piece *)address_of<Given>(to, first + piece / UNITS))[piece % UNITS] = held[k];
      }
    }
  }

  /* To the output, or to the buffer that the next pass reads. */
  DEVICE void write(uint32_t passes_left) const {
    constexpr bool HAS_DISTANT_VALUES = VALUES == STRAKE_VALUES_DISTANT;
    using Nothing = Field<0, 0, 1>;
    const Job &job = order.job;
    if (passes_left)
      return store<MovedKey, MovedValue, !BUFFERS_HOLD_CODES>(job.buffers[(passes_left - 1) % 2]);
    store<STRAKE_EITHER(HAS_DISTANT_KEYS, Nothing, GivenKey),
          STRAKE_EITHER(HAS_DISTANT_VALUES, Nothing, GivenValue), true>(job.output);
    if constexpr (HAS_DISTANT_KEYS) gather<GivenKey, MovedKey>(job.input.keys, job.output.keys);
    if constexpr (HAS_DISTANT_VALUES)
      gather<GivenValue, MovedValue>(job.input.values, job.output.values);
  }
};
