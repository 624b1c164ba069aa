static void strake_read_item(const void *job, void *item, const strake_view *in, size_t i) {
  *(strake_acc *)item = strake_map(strake_read_inputs(in, i));
}

static void strake_read_init(const void *job, void *prefix, const void *init) {
  *(strake_acc *)prefix = init ? strake_from_init(*(const strake_init *)init) : strake_identity();
}

static void strake_combine_items(const void *job, void *result, const void *earlier,
                                 const void *later) {
  *(strake_acc *)result = strake_combine(*(const strake_acc *)earlier, *(const strake_acc *)later);
}

static void strake_write_item(const void *job, const void *prefix, const strake_view *in,
                              const strake_view *out, size_t i) {
  strake_write_outputs(out, i,
                       strake_finish(*(const strake_acc *)prefix, strake_read_inputs(in, i)));
}

static void strake_write_total(const void *job, const void *prefix, void *total) {
  const strake_total converted = strake_to_total(*(const strake_acc *)prefix);
  __builtin_memcpy(total, &converted, sizeof converted);
}

STRAKE_EXPORT const strake_seq_scan_kernel strake_kernel = {strake_read_item, strake_read_init,
                                                            strake_combine_items, strake_write_item,
                                                            strake_write_total};
