static void strake_run(const strake_view *in, const strake_view *out, size_t n) {
  for (size_t i = 0; i < n; i++) {
    const strake_inputs items = strake_read_inputs(in, i);
    if (strake_when(items)) strake_write_outputs(out, i, strake_apply(items));
  }
}

STRAKE_EXPORT const strake_seq_transform_kernel strake_kernel = {strake_run};
