static void strake_mark(const strake_view *given, size_t first, size_t count,
                        uint8_t *restrict marks) {
  STRAKE_OWN_INPUTS(in, given)
  const size_t skipped = STRAKE_HAS_KEYS && first == 0;
  if (skipped) marks[0] = 1;
  /* gcc 12 makes no vector loop for a test such as x & 1 if it may narrow that to a byte. */
  int hidden_one = 1;
  __asm__("" : "+r"(hidden_one));
  for (size_t i = skipped; i < count; i++) marks[i] = strake_is_kept(in, first + i) == hidden_one;
}

/* No branch depends on the marks: each item is listed, and the next overwrites it unless marked. */
static void strake_pack(const strake_view *given, size_t first, strake_cpu_marks marks,
                        const strake_view *given_out, size_t place) {
  STRAKE_OWN_INPUTS(in, given)
  strake_view out[4];
  STRAKE_OUTPUTS(STRAKE_OWN_OUTPUT)
  enum { STRAKE_BATCH = 256 };
  for (size_t done = 0, left = marks.taken; left; done += STRAKE_BATCH) {
    const size_t batch = marks.count - done < STRAKE_BATCH ? marks.count - done : STRAKE_BATCH;
    uint32_t listed[STRAKE_BATCH];
    size_t length = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < batch; i++) {
      listed[length] = (uint32_t)i;
      length += marks.of[done + i];
    }
    if (length > left) length = left;
    for (size_t i = 0; i < length; i++)
      strake_write_outputs(out, place + i,
                           strake_apply(strake_read_inputs(in, first + done + listed[i])));
    place += length;
    left -= length;
  }
}

STRAKE_EXPORT const strake_cpu_select_kernel strake_kernel = {strake_mark, strake_pack};
