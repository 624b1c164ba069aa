/* A strake_bin_function for the user's `bin`. */
static void strake_run(const strake_view *in, size_t first, size_t count, uint64_t *restrict bins) {
  for (size_t i = 0; i < count; i++)
    bins[i] = (uint64_t)strake_bin(strake_read_inputs(in, first + i));
}

STRAKE_EXPORT void (*const strake_kernel)(const strake_view *, size_t, size_t,
                                          uint64_t *) = strake_run;
