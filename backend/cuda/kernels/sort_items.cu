/* An item is a key with its value, as it is held in registers and in shared memory.
 *   VALUE_BYTES  in memory: 0 to 8
 *   VALUE_UNIT   the bytes of one that can be moved at once
 *   VALUE_WORDS  in an item. An index below 2^32 takes one, however it is stored
 *   HAS_RECORDS  whether the spare buffer holds whole items, rather than two arrays
 *   IS_WIDE      whether n may be 2^30 or more */
constexpr unsigned KEY_WORDS = sizeof(Key) / 4, ITEM_WORDS = KEY_WORDS + VALUE_WORDS;
using Value = Register<VALUE_WORDS == 2 ? 8 : 4>;
using Index = Register<IS_WIDE ? 8 : 4>;

template <class T>
DEVICE T from_words(const uint32_t *word) {
  T x = word[0];
  if constexpr (sizeof(T) == 8) asm("mov.b64 %0, {%1, %2};" : "=l"(x) : "r"(word[0]), "r"(word[1]));
  return x;
}

template <class T>
DEVICE void to_words(uint32_t *word, T x) {
  if constexpr (sizeof(T) == 8)
    asm("mov.b64 {%0, %1}, %2;" : "=r"(word[0]), "=r"(word[1]) : "l"(x));
  else
    word[0] = x;
}

/* Whole keys and values where their alignment allows, since the compiler then keeps them paired. */
#if KEY_BYTES == 8 && VALUE_WORDS == 1 || KEY_BYTES < 8 && VALUE_WORDS == 2
struct Item {
  uint32_t word[3];
  DEVICE Key key() const { return from_words<Key>(word); }
  DEVICE Value value() const { return from_words<Value>(word + KEY_WORDS); }
  DEVICE void set_key(Key key) { to_words(word, key); }
  DEVICE void set_value(Value value) { to_words(word + KEY_WORDS, value); }
};
#else
struct alignas(4 * ITEM_WORDS) Item {
  Key part[VALUE_WORDS ? 2 : 1];
  DEVICE Key key() const { return part[0]; }
  DEVICE Value value() const { return part[VALUE_WORDS > 0]; }
  DEVICE void set_key(Key key) { part[0] = key; }
  DEVICE void set_value(Value value) {
    if constexpr (VALUE_WORDS > 0) part[VALUE_WORDS > 0] = value;
  }
};
#endif

DEVICE Item item_of(Key key, Value value) {
  Item item;
  item.set_key(key);
  item.set_value(value);
  return item;
}

DEVICE Value load_value(const char *from) {
  if constexpr (VALUE_UNIT == VALUE_BYTES)
    return load_global<least<unsigned>(VALUE_UNIT, sizeof(Value))>(from);
  Value value = 0;
#pragma unroll
  for (int at = 0; at < VALUE_BYTES; at += VALUE_UNIT)
    value |= (Value)load_global<VALUE_UNIT>(from + at) << 8 * at;
  return value;
}

DEVICE void store_value_if(bool is_wanted, char *to, Value value) {
#pragma unroll
  for (int at = 0; at < VALUE_BYTES; at += VALUE_UNIT)
    store_if<VALUE_UNIT>(is_wanted, to + at, value >> 8 * at);
}

/* Items in global memory: two arrays, or with RECORDS whole items at `keys`. */
template <bool RECORDS>
struct Items {
  static constexpr int KEY_STRIDE = RECORDS ? sizeof(Item) : KEY_BYTES;
  char *keys, *values;

  template <class Offset>
  DEVICE Items operator+(Offset items) const {
    return {keys + (int64_t)items * KEY_STRIDE, values + (int64_t)items * VALUE_BYTES};
  }

  DEVICE Item load() const {
    if constexpr (!RECORDS) {
      const Key key = load_global<KEY_BYTES>(keys);
      return item_of(key, VALUE_BYTES ? load_value(values) : 0);
    } else if constexpr (KEY_BYTES == 4) {
      uint32_t key, value;
      asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(key), "=r"(value) : "l"(keys));
      return item_of(key, value);
    } else {
      uint64_t key, value;
      asm volatile("ld.global.v2.u64 {%0, %1}, [%2];" : "=l"(key), "=l"(value) : "l"(keys));
      return item_of(key, value);
    }
  }

  /* If it is not wanted, an item with that key. */
  DEVICE Item load_when(bool is_wanted, Key key) const {
    if constexpr (VALUE_BYTES && VALUE_UNIT != VALUE_BYTES) {
      return is_wanted ? load() : item_of(key, 0);
    } else if constexpr (!RECORDS) {
      constexpr unsigned BYTES = least<unsigned>(VALUE_UNIT, sizeof(Value));
      return item_of(load_if<KEY_BYTES>(is_wanted, keys, key),
                     VALUE_BYTES ? load_if<BYTES>(is_wanted, values, 0) : 0);
    } else if constexpr (KEY_BYTES == 4) {
      uint32_t narrow = key, value = 0;
      asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p ld.global.v2.u32 {%0, %1}, [%2]; }"
                   : "+r"(narrow), "+r"(value)
                   : "l"(keys), "r"((uint32_t)is_wanted));
      return item_of(narrow, value);
    } else {
      uint64_t wide = key, value = 0;
      asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p ld.global.v2.u64 {%0, %1}, [%2]; }"
                   : "+l"(wide), "+l"(value)
                   : "l"(keys), "r"((uint32_t)is_wanted));
      return item_of(wide, value);
    }
  }

  DEVICE void store_when(bool is_wanted, Key key, Value value) const {
    if constexpr (!RECORDS) {
      store_if<KEY_BYTES>(is_wanted, keys, key);
      store_value_if(is_wanted, values, value);
    } else if constexpr (KEY_BYTES == 4) {
      asm volatile(
          "{ .reg .pred p; setp.ne.u32 p, %3, 0; @p st.global.v2.u32 [%0], {%1, %2}; }" ::"l"(keys),
          "r"((uint32_t)key), "r"((uint32_t)value), "r"((uint32_t)is_wanted));
    } else {
      asm volatile(
          "{ .reg .pred p; setp.ne.u32 p, %3, 0; @p st.global.v2.u64 [%0], {%1, %2}; }" ::"l"(keys),
          "l"((uint64_t)key), "l"((uint64_t)value), "r"((uint32_t)is_wanted));
    }
  }
};

using Arrays = Items<false>;
using Spare = Items<HAS_RECORDS>;

DEVICE Arrays output_of(const strake_sort_arguments &job) {
  return {job.sorted_keys, job.sorted_values};
}
DEVICE Spare spare_of(const strake_sort_arguments &job) {
  return {job.spare_keys, job.spare_values};
}

/* A status word for each tile and bin. */
DEVICE Index *status_of(const strake_sort_arguments &job) {
  return (Index *)((char *)job.control + STRAKE_SORT_CONTROL_BYTES);
}

/* Where each bucket starts, and then n. */
DEVICE uint32_t *bucket_starts_of(const strake_sort_arguments &job) {
  return (uint32_t *)(status_of(job) + (size_t)job.tiles * BINS);
}
