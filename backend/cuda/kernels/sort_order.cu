/* A key's code ascends as an unsigned number, and turns back into the key.
 *   KEY_BYTES
 *   ORDER      a STRAKE_ORDER_*
 *
 * Different keys may tie: the two zeros, NaNs with nans_greatest, and those that agree on a bit
 * range. They keep different codes, and go by a rank that is worked out from the code. The zeros'
 * codes differ only in their top bit, so only the top place needs ranks for them. */
using Key = Register<KEY_BYTES>;
constexpr unsigned BINS = STRAKE_SORT_BINS, PLACES = KEY_BYTES, KEY_BITS = 8 * KEY_BYTES;
constexpr Key KEY_ONES = ~(Key)0 >> (8 * sizeof(Key) - KEY_BITS);
constexpr Key KEY_SIGN = (Key)1 << (KEY_BITS - 1);
constexpr bool MAY_TIE = ORDER != STRAKE_ORDER_INTEGERS;

DEVICE Key rotate_right(Key x, unsigned bits) {
  return (x >> bits % KEY_BITS | x << -bits % KEY_BITS) & KEY_ONES;
}

/* Between a real's sign and magnitude and two's complement, either way. -0 stays as it is. */
DEVICE Key fold(Key x) {
#if KEY_BYTES == 4
  asm("{ .reg .b32 t; abs.s32 t, %0; lop3.b32 %0, t, %0, 0x80000000, 0xD8; }" : "+r"(x));
  return x;
#else
  return x & KEY_SIGN ? (-x | KEY_SIGN) & KEY_ONES : x;
#endif
}

DEVICE Key encode(const strake_sort_order &order, Key key) {
  if constexpr (ORDER == STRAKE_ORDER_REALS) key = fold(key) ^ KEY_SIGN;
  if constexpr (ORDER == STRAKE_ORDER_BIT_RANGE) key = rotate_right(key, order.rotation);
  return key ^ (Key)order.flip;
}

DEVICE Key decode(const strake_sort_order &order, Key code) {
  code ^= (Key)order.flip;
  if constexpr (ORDER == STRAKE_ORDER_REALS) return fold(code ^ KEY_SIGN);
  if constexpr (ORDER == STRAKE_ORDER_BIT_RANGE) return rotate_right(code, -order.rotation);
  return code;
}

/* Whether a real's code is that of -0, or of a NaN that ties with the others. */
DEVICE bool is_tied_real(const strake_sort_order &order, Key code) {
  return (Key)((code ^ (Key)order.flip) - (Key)order.least_plain) > (Key)order.plain_span;
}

DEVICE bool is_minus_zero(const strake_sort_order &order, Key code) {
  return code == (Key)order.flip;
}

DEVICE Key rank_of(const strake_sort_order &order, Key code) {
  if constexpr (ORDER == STRAKE_ORDER_BIT_RANGE) return code & (Key)order.range_mask;
  if (ORDER == STRAKE_ORDER_INTEGERS || !is_tied_real(order, code)) return code;
  return (is_minus_zero(order, code) ? KEY_SIGN : KEY_ONES) ^ (Key)order.flip;
}

DEVICE uint32_t digit(uint32_t code, uint32_t place) {
  asm("prmt.b32 %0, %0, 0, %1;" : "+r"(code) : "r"(place | 0x4440));
  return code;
}

DEVICE uint32_t digit(uint64_t code, uint32_t place) {
  uint32_t bytes;
  asm("prmt.b32 %0, %1, %2, %3;"
      : "=r"(bytes)
      : "r"((uint32_t)code), "r"((uint32_t)(code >> 32)), "r"(place));
  return bytes & 255;
}
