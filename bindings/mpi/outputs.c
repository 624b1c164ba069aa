/* Inside a full block or the tail, a prefix is the prefix at the start folded with blocks that are
 * aligned within it, which is what an ordinary scan from that `init` computes. The tail and the
 * three longest full blocks, which hold over seven eighths of the items, are scanned so.
 *
 * The other blocks are mapped into an array, aligned as in the whole one. There the item before
 * each block gives way to the block's prefix, and starts a segment. A scan by offsets keeps the
 * order of its whole array, so it then leaves the inclusive prefix of every item. */
#include "outputs.h"

#include "traits.h"
#include "try.h"

enum { LONG_BLOCKS = 3 };

/* Bounds on the array. To keep to them, one more block may be scanned alone for each doubling of
 * the accumulator past 8 bytes. */
enum { ARRAY_BYTES_PER_ITEM = 2, SMALL_ARRAY_BYTES = 1 << 20 };

static const char placing[] = STRAKE_SOURCE(
    void place(uint64_t i, uint8_t *items, const uint8_t *heads, const uint64_t *offsets,
               uint64_t size) { items[offsets[i / size] * size + i % size] = heads[i]; });

/* A power of two, with room for the blocks and the item before them. */
static size_t items_for(const strake_outputs *self, size_t blocks) {
  return 2 * strake_block_length(0, self->starts[blocks] - self->starts[0]);
}

static size_t count_batched(const strake_part *part, const strake_outputs *self) {
  /* In a transform, `finish` takes the prefix as one more input. */
  if (!strake_takes_batches(part->policy) ||
      (part->scan.finish && part->scan.in[STRAKE_MAX_INPUTS - 1].kind))
    return 0;
  const size_t most = (part->end - part->first) / part->size * ARRAY_BYTES_PER_ITEM +
                      SMALL_ARRAY_BYTES / part->size;
  size_t count = self->blocks > LONG_BLOCKS ? self->blocks - LONG_BLOCKS : 0;
  while (count && items_for(self, count) > most) count--;
  return count > 1 ? count : 0;
}

/* `heads` holds the segments' offsets, and then their first items. */
static size_t offset_bytes(const strake_outputs *self) {
  return (self->batched + 2) * sizeof(uint64_t);
}

static size_t head_bytes(const strake_part *part, const strake_outputs *self) {
  return offset_bytes(self) + (self->batched + 1) * part->size;
}

static size_t heads_at(const strake_part *part, const strake_outputs *self) {
  return strake_round_up(self->items * part->size, sizeof(uint64_t));
}

strake_status strake_outputs_plan(const strake_part *part, strake_scratch *scratch,
                                  strake_outputs *outputs) {
  *outputs = (strake_outputs){.starts = {part->first}};
  for (uint64_t *start = outputs->starts, length; (length = strake_part_full_block(part, *start));
       start++, outputs->blocks++)
    start[1] = *start + length;
  outputs->batched = count_batched(part, outputs);
  if (!outputs->batched) return STRAKE_OK;
  outputs->items = items_for(outputs, outputs->batched);
  const size_t heads = head_bytes(part, outputs);
  TRY(strake_scratch_take_host(scratch, heads, 1, &outputs->heads));
  const strake_status status =
      strake_scratch_take(scratch, heads_at(part, outputs) + heads, 1, &outputs->array);
  /* The array only saves launches, so a policy that is nearly full does without. */
  if (status == STRAKE_ERROR_MEMORY) outputs->batched = 0;
  return status == STRAKE_ERROR_MEMORY ? STRAKE_OK : status;
}

/* On the host this needs no kernel, and so built-in types need no compiler. */
static strake_status place_heads(const strake_part *part, const strake_outputs *self) {
  const uint64_t size = part->size;
  const char *offsets = self->array + heads_at(part, self), *heads = offsets + offset_bytes(self);
  if (!strake_is_on_host(part->policy))
    return strake_transform(
        part->policy,
        &(strake_transform_args){
            .n = (self->batched + 1) * size,
            .source = placing,
            .fn = "place",
            .in = {strake_index(), strake_pointer(STRAKE_U8, self->array),
                   strake_pointer(STRAKE_U8, heads), strake_pointer(STRAKE_U64, offsets),
                   strake_value(STRAKE_U64, &size)}});
  for (size_t i = 0; i <= self->batched; i++)
    memcpy(self->array + ((const uint64_t *)self->heads)[i] * size,
           self->heads + offset_bytes(self) + i * size, size);
  return STRAKE_OK;
}

static strake_status store_prefixes(const strake_part *part, uint64_t n, const char *prefixes) {
  const strake_scan_args piece = strake_part_piece(part, part->first, n);
  strake_transform_args args = {.n = piece.n,
                                .source = piece.source,
                                .fn = piece.finish,
                                .in = {strake_array(piece.accumulator, prefixes)},
                                .out = {piece.out}};
  if (piece.finish) memcpy(args.in + 1, piece.in, sizeof args.in - sizeof *args.in);
  return strake_transform(part->policy, &args);
}

static strake_status scan_batch(const strake_part *part, const strake_outputs *self,
                                const char *const *prefixes) {
  const size_t size = part->size, n = self->starts[self->batched] - part->first;
  const size_t first_at = self->items - n;
  uint64_t *offsets = (uint64_t *)self->heads;
  for (size_t i = 0; i <= self->batched; i++) {
    offsets[i] = first_at + (self->starts[i] - part->first) - 1;
    memcpy(self->heads + offset_bytes(self) + i * size, prefixes[i], size);
  }
  offsets[self->batched + 1] = self->items;
  char *copy = self->array + heads_at(part, self);
  TRY(strake_copy(part->policy, copy, self->heads, head_bytes(part, self)));

  const strake_view array = strake_array(part->scan.accumulator, self->array);
  TRY(strake_part_map(part, part->first, n, self->array + first_at * size));
  TRY(place_heads(part, self));
  TRY(strake_scan(part->policy, &(strake_scan_args){.n = self->items,
                                                    .source = part->scan.source,
                                                    .op = part->scan.op,
                                                    .in = {array},
                                                    .out = array,
                                                    .offsets = strake_array(STRAKE_U64, copy),
                                                    .segments = self->batched + 1}));
  return store_prefixes(part, n, self->array + (first_at - part->scan.exclusive) * size);
}

static strake_status scan_piece(const strake_part *part, uint64_t position, uint64_t n,
                                const char *prefix, bool exclusive) {
  if (n == 0) return STRAKE_OK;
  strake_scan_args piece = strake_part_piece(part, position, n);
  if (prefix) piece.init = strake_value(piece.accumulator, prefix);
  piece.exclusive = exclusive;
  return strake_scan(part->policy, &piece);
}

strake_status strake_outputs_write(const strake_part *part, const strake_outputs *outputs,
                                   const char *const *prefixes) {
  const bool exclusive = part->scan.exclusive;
  if (outputs->batched) TRY(scan_batch(part, outputs, prefixes));
  for (size_t i = outputs->batched; i < outputs->blocks; i++) {
    const uint64_t start = outputs->starts[i], end = outputs->starts[i + 1];
    TRY(scan_piece(part, start, end - start - !exclusive, prefixes[i], exclusive));
    /* The block completes a longer one, so its last inclusive output is not its prefix combined
     * with its total. An exclusive scan of that one item stores the right prefix unchanged. */
    if (!exclusive) TRY(scan_piece(part, end - 1, 1, prefixes[i + 1], true));
  }
  const uint64_t tail = outputs->starts[outputs->blocks];
  return scan_piece(part, tail, part->end - tail, prefixes[outputs->blocks], exclusive);
}
