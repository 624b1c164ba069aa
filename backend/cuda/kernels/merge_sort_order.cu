/* Compares items. In a block a built-in key is held as a code, which takes at most two instructions
 * to compare and turns back into the key. Keys that tie keep different codes. */
#if STRAKE_HAS_LESS
struct Order {
  const Job &job;
  const strake_inputs context;

  DEVICE Item encode(const Item &item) const { return item; }
  DEVICE Item decode(const Item &item) const { return item; }

  DEVICE const strake_key &distant_key(const Item &item) const {
    return *(const strake_key *)address_of<GivenKey>(job.input.keys, item.get<Index, MovedKey>());
  }

  DEVICE bool before(const Item &a, const Item &b) const {
    if constexpr (HAS_DISTANT_KEYS)
      return less_in_place(distant_key(a), distant_key(b), context);
    else
      return strake_less(a.get<strake_key, MovedKey>(), b.get<strake_key, MovedKey>(), &context);
  }
};
#else
struct Order {
  using Code = Register<KEY_BYTES>;
  using Signed = STRAKE_EITHER(KEY_BYTES == 8, int64_t, int32_t);
  using Real = STRAKE_EITHER(KEY_BYTES == 8, double, float);
  static constexpr unsigned SPARE_BITS = 8 * (sizeof(Code) - KEY_BYTES);
  static constexpr Code MAGNITUDE = ~(Code)0 >> (SPARE_BITS + 1);
  static constexpr bool TIES_NANS = KEYS == STRAKE_KEYS_NANS_LAST || KEYS == STRAKE_KEYS_NANS_FIRST;

  const Job &job;
  const strake_inputs context;

  /* Between a sign with a magnitude and a signed number, either way. The zeros are -1 and 0. */
  DEVICE static Code fold(Code x) { return (Signed)x < 0 ? x ^ MAGNITUDE : x; }

  /* Where NaNs tie, reals are compared as they are. One of 16 bits becomes a subnormal float, or a
   * NaN if its magnitude is above `mask`. */
  DEVICE Item encode(Item item) const {
    Code x = item.get<Code, MovedKey>();
    if constexpr (KEYS == STRAKE_KEYS_REAL) x = fold((Signed)(x << SPARE_BITS) >> SPARE_BITS);
    if constexpr (!TIES_NANS) x ^= (Code)job.flip;
    if constexpr (TIES_NANS && KEY_BYTES == 2)
      x = (x & 0x8000) << 16 | ((x & MAGNITUDE) > (Code)job.mask ? 0x7F800000 : 0) |
          (x & MAGNITUDE);
    item.set<MovedKey>(x);
    return item;
  }

  DEVICE Item decode(Item item) const {
    Code x = item.get<Code, MovedKey>();
    if constexpr (TIES_NANS && KEY_BYTES == 2) x = (x >> 16 & 0x8000) | (x & MAGNITUDE);
    if constexpr (!TIES_NANS) x ^= (Code)job.flip;
    if constexpr (KEYS == STRAKE_KEYS_REAL) x = fold(x);
    item.set<MovedKey>(x);
    return item;
  }

  DEVICE bool before(const Item &a, const Item &b) const {
    if constexpr (TIES_NANS) {
      const Real x = a.get<Real, MovedKey>(), y = b.get<Real, MovedKey>();
      return KEYS == STRAKE_KEYS_NANS_LAST ? !(x >= y) & (x == x) : !(y >= x) & (y == y);
    } else {
      const Code x = a.get<Code, MovedKey>(), y = b.get<Code, MovedKey>();
      if constexpr (KEYS == STRAKE_KEYS_REAL) return ((Signed)x < (Signed)y) & ((~x | y) != 0);
      if constexpr (KEYS == STRAKE_KEYS_BIT_RANGE)
        return (x & (Code)job.mask) < (y & (Code)job.mask);
      return x < y;
    }
  }
};
#endif
