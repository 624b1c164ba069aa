static __attribute__((noinline)) void strake_run_cached(const strake_view *given,
                                                        const strake_view *given_out, size_t first,
                                                        size_t count) {
  STRAKE_OWN_INPUTS(in, given)
  strake_view out[4];
  STRAKE_OUTPUTS(STRAKE_OWN_OUTPUT)
  STRAKE_INDEPENDENT
  for (size_t i = first; i < first + count; i++) {
    const strake_inputs items = strake_read_inputs(in, i);
    if (strake_when(items)) strake_write_outputs(out, i, strake_apply(items));
  }
}

#if STRAKE_STREAMS
/* Enough items to fill whole lines of any output. */
enum { STRAKE_BATCH = STRAKE_LINE };

#define STRAKE_PLACE(k, i) ((strake_out##k *)out[k].data + (i))
#define STRAKE_DECLARE_BATCH(k, KIND) _Alignas(128) strake_out##k batch##k[STRAKE_BATCH];
#define STRAKE_ADD_TO_BATCH(k, KIND) batch##k[j] = results.STRAKE_ITEM(k);
#define STRAKE_STREAM_BATCH(k, KIND) strake_stream(STRAKE_PLACE(k, i), batch##k, sizeof batch##k);
#define STRAKE_OR_ADDRESS(k, KIND) | (uintptr_t)STRAKE_PLACE(k, i)

static void strake_run_batches(const strake_view *given, const strake_view *given_out, size_t first,
                               size_t count) {
  STRAKE_OWN_INPUTS(in, given)
  strake_view out[4];
  STRAKE_OUTPUTS(STRAKE_OWN_OUTPUT)
  for (size_t i = first; i < first + count; i += STRAKE_BATCH) {
    STRAKE_OUTPUTS(STRAKE_DECLARE_BATCH)
    STRAKE_INDEPENDENT
    for (size_t j = 0; j < STRAKE_BATCH; j++) {
      const strake_outputs results = strake_apply(strake_read_inputs(in, i + j));
      STRAKE_OUTPUTS(STRAKE_ADD_TO_BATCH)
    }
    STRAKE_OUTPUTS(STRAKE_STREAM_BATCH)
  }
  strake_end_streaming();
}

/* The items before every output has that alignment, or SIZE_MAX if they never have it at once. */
static size_t strake_items_to_alignment(const strake_view *out, size_t first, size_t alignment) {
  for (size_t i = first; i < first + alignment; i++)
    if ((0 STRAKE_OUTPUTS(STRAKE_OR_ADDRESS)) % alignment == 0) return i - first;
  return SIZE_MAX;
}

static void strake_run_streaming(const strake_view *in, const strake_view *out, size_t first,
                                 size_t count) {
  size_t head = strake_items_to_alignment(out, first, STRAKE_LINE);
  if (head > count) head = strake_items_to_alignment(out, first, STRAKE_STREAM_ALIGN);
  if (head > count) head = count;
  const size_t body = (count - head) / STRAKE_BATCH * STRAKE_BATCH;
  strake_run_cached(in, out, first, head);
  strake_run_batches(in, out, first + head, body);
  strake_run_cached(in, out, first + head + body, count - head - body);
}
#endif

STRAKE_EXPORT const strake_cpu_transform_kernel strake_kernel = {
#if STRAKE_STREAMS
    .run_streaming = strake_run_streaming,
#endif
    .run = strake_run_cached};
