/* No branch depends on the items: each is listed, and the next overwrites it unless it is kept. */
static size_t strake_select(const strake_view *given, size_t first, size_t count, uint32_t *kept) {
  STRAKE_OWN_INPUTS(in, given)
  enum { STRAKE_BATCH = 256 };
  size_t length = 0;
  for (size_t done = 0; done < count; done += STRAKE_BATCH) {
    const size_t batch = count - done < STRAKE_BATCH ? count - done : STRAKE_BATCH;
    uint8_t is_kept[STRAKE_BATCH];
    for (size_t i = 0; i < batch; i++)
      is_kept[i] = (uint8_t)strake_when(strake_read_inputs(in, first + done + i));
#pragma GCC unroll 4
    for (size_t i = 0; i < batch; i++) {
      kept[length] = (uint32_t)(done + i);
      length += is_kept[i];
    }
  }
  return length;
}

static void strake_pack(const strake_view *given, size_t first, const uint32_t *kept, size_t count,
                        const strake_view *given_out, size_t place) {
  STRAKE_OWN_INPUTS(in, given)
  strake_view out[4];
  STRAKE_OUTPUTS(STRAKE_OWN_OUTPUT)
  for (size_t i = 0; i < count; i++)
    strake_write_outputs(out, place + i, strake_apply(strake_read_inputs(in, first + kept[i])));
}

STRAKE_EXPORT const strake_cpu_copy_if_kernel strake_kernel = {strake_select, strake_pack};
