/* STRAKE_GATHERS  whether the functions may index a pointer by position. The compiler would make
 *                 that a vector gather, which on many processors is slower than a plain loop.
 * STRAKE_BATCHES  whether they do, and every item of the outputs is stored */
#if STRAKE_GATHERS
#define STRAKE_UNLESS_GATHERING STRAKE_KEEP_SCALAR
#else
#define STRAKE_UNLESS_GATHERING
#endif

enum { STRAKE_BATCH = 32 };

#define STRAKE_DECLARE_BATCH(k, KIND) strake_out##k batch##k[STRAKE_BATCH];
#define STRAKE_ADD_TO_BATCH(k, KIND) batch##k[j] = results.STRAKE_ITEM(k);
#define STRAKE_STORE_BATCH(k, KIND) \
  __builtin_memcpy((strake_out##k *)out[k].data + i, batch##k, sizeof batch##k);

static void strake_run_piece(const strake_view *given, const strake_view *given_out,
                             const strake_cpu_piece *piece) {
  STRAKE_OWN_INPUTS(in, given)
  strake_view out[4];
  STRAKE_OUTPUTS(STRAKE_OWN_OUTPUT)
  const size_t first = piece->first, end = first + piece->count;
  const uint64_t segment = piece->segment, *starts = piece->starts, start = starts[0];
  const uint16_t *steps = piece->steps;
  size_t i = first;
  if (steps) {
    STRAKE_INDEPENDENT
    for (; i < end; i++) {
      STRAKE_UNLESS_GATHERING;
      const size_t step = steps[i - first];
      strake_transform_item(in, out, i, segment + step, starts[step]);
    }
    return;
  }
#if STRAKE_BATCHES
  /* No pointer can reach a batch, so what depends on the segment alone is read once for each. */
  for (; end - i >= STRAKE_BATCH; i += STRAKE_BATCH) {
    STRAKE_OUTPUTS(STRAKE_DECLARE_BATCH)
    STRAKE_INDEPENDENT
    for (size_t j = 0; j < STRAKE_BATCH; j++) {
      const strake_outputs results =
          strake_apply(strake_read_in_segment(in, i + j, segment, start));
      STRAKE_OUTPUTS(STRAKE_ADD_TO_BATCH)
    }
    STRAKE_OUTPUTS(STRAKE_STORE_BATCH)
  }
#endif
  STRAKE_INDEPENDENT
  for (; i < end; i++) {
    STRAKE_UNLESS_GATHERING;
    strake_transform_item(in, out, i, segment, start);
  }
}

STRAKE_EXPORT strake_cpu_piece_loop *const strake_kernel = strake_run_piece;
