#include "blocks.h"

#include <string.h>

#include "try.h"

uint64_t strake_block_length(uint64_t first, uint64_t end) {
  uint64_t length = first ? strake_longest_block(first) : UINT64_C(1) << 63;
  while (length > end - first) length /= 2;
  return length;
}

void strake_blocks_clear(strake_blocks *blocks) {
  memset(blocks, 0, offsetof(strake_blocks, totals));
}

strake_status strake_blocks_push(const strake_algebra *algebra, strake_blocks *blocks,
                                 uint64_t length, const void *total) {
  char *last = blocks->totals + blocks->count++ * algebra->size;
  memcpy(last, total, algebra->size);
  uint64_t start = blocks->end;
  blocks->end += length;
  /* The second half of a longer block merges with the first half, if that is in the range. */
  for (; start & length && start - length >= blocks->first; start -= length, length *= 2) {
    last -= algebra->size;
    TRY(strake_algebra_combine(algebra, last, last, last + algebra->size));
    blocks->count--;
  }
  return STRAKE_OK;
}

strake_status strake_blocks_append(const strake_algebra *algebra, strake_blocks *blocks,
                                   const strake_blocks *next) {
  blocks->is_spoiled |= next->is_spoiled;
  if (blocks->count == 0) blocks->first = blocks->end = next->first;
  strake_status status = STRAKE_OK;
  for (size_t i = 0; i < next->count && !blocks->is_spoiled; i++) {
    status = strake_blocks_push(algebra, blocks, strake_block_length(blocks->end, next->end),
                                next->totals + i * algebra->size);
    blocks->is_spoiled = status != STRAKE_OK;
  }
  return status;
}

strake_status strake_blocks_prefix(const strake_algebra *algebra, const strake_blocks *blocks,
                                   strake_prefixes *prefixes, strake_view *prefix) {
  /* A push changes only the block that is then the last. */
  size_t depth = prefixes->known;
  if (depth && depth >= blocks->count) depth = blocks->count - 1;
  for (; depth < blocks->count; depth++) {
    const char *total = blocks->totals + depth * algebra->size;
    if (depth || prefixes->has_init)
      TRY(strake_algebra_combine(algebra, prefixes->values[depth + 1], prefixes->values[depth],
                                 total));
    else
      memcpy(prefixes->values[1], total, algebra->size);
  }
  prefixes->known = blocks->count;
  const bool is_empty = depth == 0 && !prefixes->has_init;
  *prefix = is_empty ? (strake_view){0} : strake_value(algebra->type, prefixes->values[depth]);
  return STRAKE_OK;
}
