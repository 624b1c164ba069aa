static void strake_run_piece(const strake_view *given, const strake_view *given_out,
                             const strake_cpu_piece *piece) {
  STRAKE_OWN_INPUTS(in, given)
  strake_view out[4];
  STRAKE_OUTPUTS(STRAKE_OWN_OUTPUT)
  const size_t first = piece->first, count = piece->count;
  const uint64_t segment = piece->segment, *starts = piece->starts, start = starts[0];
  const uint16_t *steps = piece->steps;
  if (steps) {
    STRAKE_INDEPENDENT
    for (size_t j = 0; j < count; j++)
      strake_transform_item(in, out, first + j, segment + steps[j], starts[steps[j]]);
  } else {
    STRAKE_INDEPENDENT
    for (size_t j = 0; j < count; j++) strake_transform_item(in, out, first + j, segment, start);
  }
}

STRAKE_EXPORT strake_cpu_piece_loop *const strake_kernel = strake_run_piece;
