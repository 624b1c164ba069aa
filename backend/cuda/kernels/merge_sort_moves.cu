/* Moves items between global memory and the stage. A thread moves every THREADS-th. */

/* Straight to shared memory, with no wait. */
template <class F>
DEVICE void start_copy(Item &to, const char *from) {
  constexpr unsigned UNIT = widest_unit(F::UNIT | sizeof(Item) | 4 * F::FIRST);
  const uint32_t address = __cvta_generic_to_shared(to.word + F::FIRST);
#pragma unroll
  for (unsigned at = 0; at != F::BYTES; at += UNIT)
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address + at), "l"(from + at),
                 "n"(UNIT)
                 : "memory");
}

/* Comes before the barrier that shows loaded items to the block. */
DEVICE void finish_loads() {
  if constexpr (SM >= 80) asm volatile("cp.async.wait_all;" ::: "memory");
}

/* For `count` items from item `first` of the arrays. place_of(i) is where item i is staged. */
template <class PlaceOf>
struct Mover {
  static constexpr int BATCH = 4;

  const Order &order;
  Stage &stage;
  Index first;
  uint32_t count;
  const PlaceOf &place_of;

  /* Calls visit(size, places, i) on this thread's items from item i, which is at `places`. Whole
   * batches come first, so that no item needs a test of its own. */
  template <class Key, class Value, class Visit>
  DEVICE void for_batches(strake_item_places places, const Visit &visit) const {
    const auto skip = [&](int64_t items) INLINED {
      places.keys.data = address_of<Key>(places.keys, items);
      places.values.data = address_of<Value>(places.values, items);
    };
    uint32_t i = threadIdx.x;
    skip((int64_t)first + i);
#pragma unroll 1
    for (; i + (BATCH - 1) * THREADS < count; i += BATCH * THREADS, skip(BATCH * THREADS))
      visit(BATCH, places, i);
#pragma unroll 1
    for (; i < count; i += THREADS, skip(THREADS)) visit(1, places, i);
  }

  template <class Key, class Value, bool ENCODES>
  DEVICE void load(const strake_item_places from) const {
    if constexpr (SM >= 80 && Key::UNIT >= 4 && (!Value::BYTES || Value::UNIT >= 4) && !ENCODES) {
      for_batches<Key, Value>(
          from, [&](int size, const strake_item_places &at, uint32_t i) INLINED {
#pragma unroll
            for (int j = 0; j < size; j++) {
              Item &place = stage.item[place_of(i + j * THREADS)];
              start_copy<Key>(place, address_of<Key>(at.keys, j * THREADS));
              start_copy<Value>(place, address_of<Value>(at.values, j * THREADS));
            }
          });
    } else {
#pragma unroll 1
      for (uint32_t base = threadIdx.x; base < count; base += BATCH * THREADS) {
        Item item[BATCH] = {};
#pragma unroll
        for (int j = 0; j < BATCH; j++) {
          const Index i = first + min(base + j * THREADS, count - 1);
          if constexpr (Key::BYTES != 0) item[j].load<Key>(from.keys, i);
          if constexpr (Value::BYTES != 0) item[j].load<Value>(from.values, i);
        }
#pragma unroll
        for (int j = 0; j < BATCH; j++)
          if (base + j * THREADS < count)
            stage.item[place_of(base + j * THREADS)] = ENCODES ? order.encode(item[j]) : item[j];
      }
    }
  }

  template <class Key, class Value, bool DECODES>
  DEVICE void store(const strake_item_places to) const {
    const bool keeps_keys = VALUES == STRAKE_VALUES_NONE || to.keys.data;
    for_batches<Key, Value>(to, [&](int size, const strake_item_places &at, uint32_t i) INLINED {
      Item item[BATCH];
#pragma unroll
      for (int j = 0; j < size; j++) item[j] = stage.item[place_of(i + j * THREADS)];
#pragma unroll
      for (int j = 0; j < size; j++) {
        if constexpr (DECODES) item[j] = order.decode(item[j]);
        if constexpr (Key::BYTES != 0)
          if (keeps_keys) item[j].store<Key>(at.keys, j * THREADS);
        if constexpr (Value::BYTES != 0) item[j].store<Value>(at.values, j * THREADS);
      }
    });
  }

  /* A thread moves one unit of an item, and has several in flight. */
  template <class Given, class Moved>
  DEVICE void gather(const strake_places &from, const strake_places &to) const {
    constexpr unsigned UNITS = Given::BYTES / Given::UNIT;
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
    const Job &job = order.job;
    if (passes_left)
      return store<MovedKey, MovedValue, !BUFFERS_HOLD_CODES>(job.buffers[(passes_left - 1) % 2]);
    store<STRAKE_EITHER(HAS_DISTANT_KEYS, NoField, GivenKey),
          STRAKE_EITHER(HAS_DISTANT_VALUES, NoField, GivenValue), true>(job.output);
    if constexpr (HAS_DISTANT_KEYS) gather<GivenKey, MovedKey>(job.input.keys, job.output.keys);
    if constexpr (HAS_DISTANT_VALUES)
      gather<GivenValue, MovedValue>(job.input.values, job.output.values);
  }
};
