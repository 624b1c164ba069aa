/* The user's `less`, of two keys in memory. */
static int strake_run(const void *a, const void *b, const strake_view *views) {
  const strake_inputs context = strake_read_inputs(views, 0);
  return strake_less(*(const strake_key *)a, *(const strake_key *)b, &context);
}

STRAKE_EXPORT int (*const strake_kernel)(const void *, const void *,
                                         const strake_view *) = strake_run;
