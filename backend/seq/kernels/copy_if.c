static size_t strake_run(const strake_view *in, const strake_view *out, size_t n, size_t capacity) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++) {
    const strake_inputs items = strake_read_inputs(in, i);
    if (!strake_when(items)) continue;
    if (kept < capacity) strake_write_outputs(out, kept, strake_apply(items));
    kept++;
  }
  return kept;
}

STRAKE_EXPORT const strake_seq_copy_if_kernel strake_kernel = {strake_run};
