#if STRAKE_READS
static void strake_read(const strake_view *given, size_t first, size_t count, void *items) {
  STRAKE_OWN_INPUTS(in, given)
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < count; i++)
    ((strake_acc *)items)[i] = strake_map(strake_read_inputs(in, first + i));
}
#endif

#define STRAKE_REDUCES (STRAKE_READS && STRAKE_ANY_ORDER && !STRAKE_HAS_OUT && !STRAKE_HAS_FINISH)
#if STRAKE_REDUCES
static void strake_reduce(const strake_view *given, size_t first, size_t count, void *total) {
  STRAKE_OWN_INPUTS(in, given)
  strake_acc combined = strake_identity();
  const size_t end = first + count;
  const bool is_sum = strake_combine(1, 1) == 2;
  /* Where the compiler can see that items are small, as a count's are, only `low` is left, and a
   * vector holds twice as many. */
  while (is_sum && sizeof(strake_acc) == 8 && sizeof(strake_inputs) <= 2 && first < end) {
    const size_t batch_end = end - first > UINT16_MAX ? first + UINT16_MAX : end;
    uint32_t low = 0;
    uint64_t high = 0;
    for (; first < batch_end; first++) {
      const uint64_t item = (uint64_t)strake_map(strake_read_inputs(in, first));
      low += (uint16_t)item;
      high += item >> 16;
    }
    combined = strake_combine(combined, (strake_acc)((high << 16) + low));
  }
  for (size_t i = first; i < end; i++)
    combined = strake_combine(combined, strake_map(strake_read_inputs(in, i)));
  *(strake_acc *)total = combined;
}
#endif

#if STRAKE_WRITES
static void strake_write(const strake_view *given, const strake_view *given_out, size_t first,
                         size_t count, const void *prefixes) {
  STRAKE_OWN_INPUTS(in, given)
  const strake_view out = *given_out;
  STRAKE_INDEPENDENT
  for (size_t i = 0; i < count; i++)
    strake_write_outputs(
        &out, first + i,
        strake_finish(((const strake_acc *)prefixes)[i], strake_read_inputs(in, first + i)));
}
#endif

static void strake_read_init(void *prefix, const void *init) {
  *(strake_acc *)prefix = init ? strake_from_init(*(const strake_init *)init) : strake_identity();
}

static void strake_write_totals(const void *prefixes, size_t step, size_t count, char *totals,
                                int64_t stride) {
  for (size_t i = 0; STRAKE_HAS_TOTAL && i < count; i++) {
    const strake_total converted = strake_to_total(((const strake_acc *)prefixes)[i * step]);
    __builtin_memcpy(totals + (int64_t)i * stride, &converted, sizeof converted);
    STRAKE_KEEP_SCALAR;
  }
}

STRAKE_EXPORT const strake_cpu_scan_kernel strake_kernel = {
#if STRAKE_READS
    .read = strake_read,
#endif
#if STRAKE_REDUCES
    .reduce = strake_reduce,
#endif
#if STRAKE_WRITES
    .write = strake_write,
#endif
#if STRAKE_HAS_USER_OP
    .op = &strake_operator,
#endif
#if STRAKE_HAS_ROWS || STRAKE_HAS_HEADS
    .segment_loops = &strake_segment_loops,
#endif
    .read_init = strake_read_init,
    .write_totals = strake_write_totals};
