/* An item is a key and then its value, in whole words.
 *   KEYS, VALUES            a STRAKE_KEYS_* and a STRAKE_VALUES_*
 *   KEY_BYTES, VALUE_BYTES  in the output, which is moved in pieces of KEY_UNIT and VALUE_UNIT
 * bytes IS_WIDE                 whether an index needs 64 bits IS_STRIDED              whether any
 * array may have gaps */
using Job = strake_merge_sort_arguments;
using Index = STRAKE_EITHER(IS_WIDE, uint64_t, uint32_t);

constexpr bool HAS_DISTANT_KEYS = KEYS == STRAKE_KEYS_DISTANT;
constexpr bool VALUES_ARE_NUMBERS = VALUES >= STRAKE_VALUES_INDEX;

/* One of an item's two parts: its first word, and its form in an array. */
template <unsigned FIRST_WORD, unsigned SIZE, unsigned UNIT_SIZE>
struct Field {
  static constexpr unsigned FIRST = FIRST_WORD, BYTES = SIZE, UNIT = UNIT_SIZE;
  static constexpr unsigned WORDS = (SIZE + 3) / 4;
};
template <unsigned FIRST_WORD>
using IndexField = Field<FIRST_WORD, sizeof(Index), sizeof(Index)>;

using NoField = Field<0, 0, 4>;

/* As the caller has them, and as they are between passes. */
using GivenKey = Field<0, KEY_BYTES, KEY_UNIT>;
using MovedKey = STRAKE_EITHER(HAS_DISTANT_KEYS, IndexField<0>, GivenKey);
using GivenValue = Field<MovedKey::WORDS, VALUE_BYTES, VALUE_UNIT>;
using MovedValue = STRAKE_EITHER(VALUES_ARE_NUMBERS, IndexField<MovedKey::WORDS>, GivenValue);

/* Whether the buffers hold keys as a block does, and not as the caller does. */
constexpr bool BUFFERS_HOLD_CODES = KEY_BYTES >= 4;

constexpr unsigned ITEM_WORDS = MovedKey::WORDS + MovedValue::WORDS;

template <class F>
DEVICE char *address_of(const strake_places &places, int64_t i) {
  return places.data + i * (IS_STRIDED ? places.stride : (int64_t)F::BYTES);
}

struct alignas(widest_unit(4 * ITEM_WORDS)) Item {
  uint32_t word[ITEM_WORDS];

  template <class T, class F>
  DEVICE T get() const {
    Bits<T, 4> bits;
#pragma unroll
    for (unsigned i = 0; i < bits.UNITS; i++) bits.word[i] = word[F::FIRST + i];
    return bits.value;
  }

  template <class F, class Number>
  DEVICE void set(Number number) {
    word[F::FIRST] = (uint32_t)number;
    if constexpr (sizeof number == 8) word[F::FIRST + 1] = (uint32_t)(number >> 32);
  }

  template <class F>
  DEVICE void load(const strake_places &from, int64_t i) {
    const auto *units = (const Unit<F::UNIT> *)address_of<F>(from, i);
    Bits<Pack<char, F::BYTES>, F::UNIT> bits;
    bits.word[F::WORDS - 1] = 0;
#pragma unroll
    for (unsigned u = 0; u < bits.UNITS; u++) bits.unit[u] = units[u];
#pragma unroll
    for (unsigned w = 0; w < F::WORDS; w++) word[F::FIRST + w] = bits.word[w];
  }

  /* A number may be narrower or wider in the array than in the item. */
  template <class F>
  DEVICE void store(const strake_places &to, int64_t i) const {
    auto *units = (Unit<F::UNIT> *)address_of<F>(to, i);
    Bits<Pack<char, F::BYTES>, F::UNIT> bits;
#pragma unroll
    for (unsigned w = 0; w < F::WORDS; w++)
      bits.word[w] = F::FIRST + w < ITEM_WORDS ? word[(F::FIRST + w) % ITEM_WORDS] : 0;
#pragma unroll
    for (unsigned u = 0; u < bits.UNITS; u++) units[u] = bits.unit[u];
  }
};

DEVICE Item pick_item(bool condition, const Item &if_true, const Item &if_false) {
  Item item;
#pragma unroll
  for (unsigned w = 0; w < ITEM_WORDS; w++)
    item.word[w] = condition ? +if_true.word[w] : +if_false.word[w];
  return item;
}

/* A merge is mostly choices, which all go to the logic unit. This is a multiply-add, which goes to
 * the idle multiplier. `one` is gridDim.y or .z, so that the compiler cannot see that it is 1, nor
 * that two products are the same. */
DEVICE void set_if(bool condition, uint32_t &to, uint32_t x, uint32_t one, uint32_t plus = 0) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p mad.lo.u32 %0, %2, %3, %4; }"
      : "+r"(to)
      : "r"((uint32_t)condition), "r"(x), "r"(one), "r"(plus));
}

DEVICE void set_if(bool condition, Item &to, const Item &from, uint32_t one) {
#pragma unroll
  for (unsigned w = 0; w < ITEM_WORDS; w++) set_if(condition, to.word[w], from.word[w], one);
}
