/* A strake_difference_loop for the user's operator. */
static void strake_run(strake_view in, strake_view out, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    const strake_inputs items = strake_read_inputs(&in, i);
    const strake_acc difference =
        strake_combine(strake_map(items), strake_map(strake_read_inputs(&in, i - 1)));
    strake_write_outputs(&out, i, strake_finish(difference, items));
  }
}

STRAKE_EXPORT void (*const strake_kernel)(strake_view, strake_view, size_t, size_t) = strake_run;
