/* Stores a count or an index in a column of integers of any width, unless there is no column. */
STRAKE_INLINE void store_number(const strake_column &to, size_t i, uint64_t number) {
  char *address = to.data + (int64_t)i * to.stride;
  if (to.bytes == 8) *(uint64_t *)address = number;
  if (to.bytes == 4) *(uint32_t *)address = number;
  if (to.bytes == 2) *(uint16_t *)address = number;
  if (to.bytes == 1) *(uint8_t *)address = number;
}
