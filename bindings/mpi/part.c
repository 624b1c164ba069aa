#include "part.h"

#include <string.h>

#include "try.h"
#include "views.h"

uint64_t strake_part_full_block(const strake_part *part, uint64_t position) {
  const uint64_t length = strake_longest_block(position);
  return !part->takes_any_order && length <= part->end - position ? length : 0;
}

strake_scan_args strake_part_piece(const strake_part *part, uint64_t position, uint64_t n) {
  strake_scan_args piece = part->scan;
  piece.init = piece.total = (strake_view){0};
  if (part->is_sketch) return piece;
  piece.n = n;
  for (size_t i = 0; i < STRAKE_MAX_INPUTS; i++)
    piece.in[i] = strake_skip_items(piece.in[i], position - part->first);
  piece.out = strake_skip_items(piece.out, position - part->first);
  return piece;
}

strake_status strake_part_number(strake_part *part, strake_scratch *scratch) {
  const size_t n = (size_t)(part->end - part->first);
  uint64_t *indices = NULL;
  for (size_t i = 0; i < STRAKE_MAX_INPUTS && n; i++) {
    if (part->scan.in[i].kind != STRAKE_VIEW_INDEX) continue;
    if (!indices) {
      TRY(strake_scratch_take(scratch, n, sizeof *indices, &indices));
      TRY(strake_write_indices(part->policy, strake_array(STRAKE_U64, indices), n, part->first));
    }
    part->scan.in[i] = strake_array(STRAKE_U64, indices);
  }
  return STRAKE_OK;
}

/* Further inputs are for `finish`. */
static void copy_map_inputs(const strake_scan_args *piece, strake_view *in) {
  const size_t inputs = !piece->map ? 1 : piece->map_inputs ? piece->map_inputs : STRAKE_MAX_INPUTS;
  memcpy(in, piece->in, inputs * sizeof *in);
}

strake_status strake_part_map(const strake_part *part, uint64_t position, uint64_t n, void *items) {
  if (n == 0) return STRAKE_OK;
  const strake_scan_args piece = strake_part_piece(part, position, n);
  strake_transform_args args = {.n = piece.n,
                                .source = piece.source,
                                .fn = piece.map,
                                .out = {strake_array(piece.accumulator, items)}};
  copy_map_inputs(&piece, args.in);
  return strake_transform(part->policy, &args);
}

strake_status strake_part_reduce(const strake_part *part, uint64_t position, uint64_t n,
                                 uint64_t row_length, void *totals) {
  if (n == 0) return STRAKE_OK;
  const strake_scan_args piece = strake_part_piece(part, position, n);
  strake_reduce_args args = {.n = piece.n,
                             .source = piece.source,
                             .map = piece.map,
                             .op = piece.op,
                             .out = strake_array(piece.accumulator, totals),
                             .row_length = row_length};
  copy_map_inputs(&piece, args.in);
  return strake_reduce(part->policy, &args);
}
