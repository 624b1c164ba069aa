#define STRAKE_WRITE_WANTED(k, KIND) \
  if (to[k].data) STRAKE_AT_STRIDED(strake_out##k, to[k], place) = items.STRAKE_ITEM(k);

STRAKE_INLINE void strake_write_wanted(const strake_view *to, size_t place, strake_outputs items) {
  STRAKE_OUTPUTS(STRAKE_WRITE_WANTED)
}

static size_t strake_run(const strake_view *in, const strake_view *out, const strake_view *rest,
                         size_t n, size_t capacity) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++) {
    const strake_inputs items = strake_read_inputs(in, i);
    if ((STRAKE_HAS_KEYS && i == 0) || strake_is_kept(in, i)) {
      if (kept < capacity) strake_write_wanted(out, kept, strake_apply(items));
      kept++;
    } else if (rest) {
      strake_write_wanted(rest, i - kept, strake_apply(items));
    }
  }
  return kept;
}

STRAKE_EXPORT const strake_seq_select_kernel strake_kernel = {strake_run};
