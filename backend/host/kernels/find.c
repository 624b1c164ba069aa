/* A strake_find_loop for the user's `when`.
 *   STRAKE_ITEM_BYTES  of the first input */
typedef STRAKE_EITHER(STRAKE_ITEM_BYTES == 1, uint8_t,
                      STRAKE_EITHER(STRAKE_ITEM_BYTES == 2, uint16_t, uint32_t)) strake_flag;

static size_t strake_run(const strake_view *in, size_t first, size_t end) {
  STRAKE_RETURN_FIRST_MATCH(strake_flag, i, first, end, strake_when(strake_read_inputs(in, i)));
}

STRAKE_EXPORT size_t (*const strake_kernel)(const strake_view *, size_t, size_t) = strake_run;
