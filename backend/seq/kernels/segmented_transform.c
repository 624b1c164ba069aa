static void strake_run(const strake_view *in, const strake_view *out, size_t segment, size_t start,
                       size_t end) {
  for (size_t i = start; i < end; i++) strake_transform_item(in, out, i, segment, start);
}

STRAKE_EXPORT const strake_seq_segment_kernel strake_kernel = {strake_run};
