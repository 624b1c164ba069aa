/* Leaves the quotient in `x`. */
DEVICE uint64_t take_remainder(const strake_divisor &by, uint64_t &x) {
  const uint64_t estimate = __umul64hi(x, by.reciprocal), rest = x - estimate * by.value;
  x = estimate + (rest >= by.value);
  return rest >= by.value ? rest - by.value : rest;
}
