/* How many of n items a call works on.
 *   HAS_LIMIT  whether the call has a limit */
DEVICE size_t limited(size_t n, const strake_limit &limit) {
  if constexpr (!HAS_LIMIT) return n;
  const uint64_t count = limit.bytes == 8   ? *(const uint64_t *)limit.data
                         : limit.bytes == 4 ? *(const uint32_t *)limit.data
                         : limit.bytes == 2 ? *(const uint16_t *)limit.data
                                            : *(const uint8_t *)limit.data;
  return limit.is_signed & count >> (8 * limit.bytes - 1) ? 0 : least<size_t>(count, n);
}
