/* A part is a run of ever longer full blocks, each as long as its position allows, and then a tail.
 * Inside either, a prefix is the prefix at the start folded with blocks that are aligned within it,
 * which is what an ordinary scan from that `init` computes. */
#include "part.h"

#include <string.h>

#include "try.h"

/* 0 at the tail. */
static uint64_t full_block_at(const strake_part *part, uint64_t position) {
  const uint64_t length = strake_longest_block(position);
  return length <= part->end - position ? length : 0;
}

static strake_view skip_items(strake_view view, uint64_t items) {
  if (view.kind == STRAKE_VIEW_ARRAY) view.stride = (int64_t)strake_type_size(view.type);
  if (view.kind == STRAKE_VIEW_ARRAY || view.kind == STRAKE_VIEW_STRIDED)
    view.data = (char *)view.data + (int64_t)items * view.stride;
  return view;
}

/* The scan of `n` items from `position`, with neither init nor total. */
static strake_scan_args piece_at(const strake_part *part, uint64_t position, uint64_t n) {
  strake_scan_args piece = part->scan;
  piece.n = n;
  for (size_t i = 0; i < STRAKE_MAX_INPUTS; i++)
    piece.in[i] = skip_items(piece.in[i], position - part->first);
  piece.out = skip_items(piece.out, position - part->first);
  piece.init = piece.total = (strake_view){0};
  return piece;
}

static strake_status write_indices(strake_part *part) {
  const size_t n = part->scan.n;
  const uint64_t one = 1;
  if (n > SIZE_MAX / sizeof one) return FAIL(STRAKE_ERROR_MEMORY, "n: no room for %zu indices", n);
  TRY(strake_alloc(part->algebra.policy, n * sizeof one, &part->indices));
  return strake_scan(part->algebra.policy,
                     &(strake_scan_args){.n = n,
                                         .exclusive = true,
                                         .in = {strake_value(STRAKE_U64, &one)},
                                         .init = strake_value(STRAKE_U64, &part->first),
                                         .out = strake_array(STRAKE_U64, part->indices)});
}

strake_status strake_part_number(strake_part *part) {
  for (size_t i = 0; i < STRAKE_MAX_INPUTS && part->scan.n; i++) {
    if (part->scan.in[i].kind != STRAKE_VIEW_INDEX) continue;
    if (!part->indices) TRY(write_indices(part));
    part->scan.in[i] = strake_array(STRAKE_U64, part->indices);
  }
  return STRAKE_OK;
}

static strake_status reduce_block(const strake_part *part, uint64_t position, uint64_t length,
                                  const void *total) {
  const strake_scan_args piece = piece_at(part, position, length);
  strake_reduce_args block = {.n = length,
                              .source = piece.source,
                              .map = piece.map,
                              .op = piece.op,
                              .out = strake_array(piece.accumulator, total)};
  /* Further inputs are for `finish`. */
  const size_t inputs = !piece.map ? 1 : piece.map_inputs ? piece.map_inputs : STRAKE_MAX_INPUTS;
  memcpy(block.in, piece.in, inputs * sizeof *block.in);
  return strake_reduce(part->algebra.policy, &block);
}

strake_status strake_part_reduce(const strake_part *part, bool with_tail, strake_blocks *own) {
  const strake_algebra *algebra = &part->algebra;
  own->first = own->end = part->first;
  while (with_tail ? own->end < part->end : full_block_at(part, own->end)) {
    const uint64_t length = strake_block_length(own->end, part->end);
    TRY(reduce_block(part, own->end, length, algebra->scratch + own->count * algebra->size));
    own->end += length;
    own->count++;
  }
  return strake_copy(algebra->policy, own->totals, algebra->scratch, own->count * algebra->size);
}

static strake_status scan_piece(const strake_part *part, uint64_t position, uint64_t n,
                                strake_view prefix, bool exclusive) {
  if (n == 0) return STRAKE_OK;
  strake_scan_args piece = piece_at(part, position, n);
  piece.init = prefix;
  piece.exclusive = exclusive;
  return strake_scan(part->algebra.policy, &piece);
}

strake_status strake_part_rehearse(const strake_part *part) {
  static const char zeros[STRAKE_MAX_ACCUMULATOR_SIZE];
  const strake_view value = strake_value(part->algebra.type, zeros);
  const strake_view prefix = part->first || part->scan.init.kind ? value : (strake_view){0};
  strake_part dry = *part;
  strake_status status = strake_policy_warm_up(part->algebra.policy, &dry.algebra.policy);
  if (status != STRAKE_OK) return status == STRAKE_ERROR_UNSUPPORTED ? STRAKE_OK : status;
  if (strake_part_has_outputs(part))
    status = scan_piece(&dry, part->first, part->scan.n, prefix, part->scan.exclusive);
  if (status == STRAKE_OK && part->scan.total.kind)
    status = strake_algebra_convert(&dry.algebra, part->scan.total, value);
  strake_policy_close(dry.algebra.policy);
  return status;
}

strake_status strake_part_scan(const strake_part *part, const strake_blocks *own,
                               strake_blocks *before, strake_prefixes *prefixes) {
  const strake_algebra *algebra = &part->algebra;
  const bool exclusive = part->scan.exclusive;
  const char *total = own->totals;
  uint64_t position = part->first;
  strake_view prefix;
  TRY(strake_blocks_prefix(algebra, before, prefixes, &prefix));
  for (uint64_t length; (length = full_block_at(part, position)); total += algebra->size) {
    TRY(scan_piece(part, position, exclusive ? length : length - 1, prefix, exclusive));
    position += length;
    TRY(strake_blocks_push(algebra, before, length, total));
    TRY(strake_blocks_prefix(algebra, before, prefixes, &prefix));
    /* The block completes a longer one, so its last inclusive output is not its prefix combined
     * with its total. An exclusive scan of that one item stores the right prefix unchanged. */
    if (!exclusive) TRY(scan_piece(part, position - 1, 1, prefix, true));
  }
  return scan_piece(part, position, part->end - position, prefix, exclusive);
}
