#include "blocks.h"

uint64_t strake_block_length(uint64_t first, uint64_t end) {
  const uint64_t fitting = UINT64_C(1) << (63 - __builtin_clzll(end - first));
  return first && strake_longest_block(first) < fitting ? strake_longest_block(first) : fitting;
}

void strake_blocks_spoil(strake_blocks *blocks) {
  blocks->range = (strake_range){.is_spoiled = true};
}

void strake_blocks_push(strake_algebra *algebra, strake_blocks *blocks, uint64_t length,
                        strake_term total) {
  strake_range *range = &blocks->range;
  uint64_t start = range->end;
  range->end += length;
  /* The second half of a longer block merges with the first half, if that is in the range. */
  for (; start & length && start - length >= range->first; start -= length, length *= 2)
    total = strake_algebra_combine(algebra, blocks->totals[--range->count], total);
  blocks->totals[range->count++] = total;
}

void strake_blocks_append(strake_algebra *algebra, strake_blocks *blocks,
                          const strake_blocks *next) {
  strake_range *range = &blocks->range;
  if (range->is_spoiled || next->range.is_spoiled) {
    strake_blocks_spoil(blocks);
    return;
  }
  if (range->count == 0) range->first = range->end = next->range.first;
  for (size_t i = 0; i < next->range.count; i++)
    strake_blocks_push(algebra, blocks, strake_block_length(range->end, next->range.end),
                       next->totals[i]);
}

strake_term strake_blocks_prefix(strake_algebra *algebra, const strake_blocks *blocks,
                                 strake_fold *fold) {
  /* A push changes only the block that is then the last. */
  size_t depth = fold->known;
  if (depth && depth >= blocks->range.count) depth = blocks->range.count - 1;
  for (; depth < blocks->range.count; depth++)
    fold->terms[depth + 1] =
        fold->terms[depth] == STRAKE_NO_TERM
            ? blocks->totals[depth]
            : strake_algebra_combine(algebra, fold->terms[depth], blocks->totals[depth]);
  fold->known = blocks->range.count;
  return fold->terms[depth];
}
