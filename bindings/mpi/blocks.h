/* A range of the whole array, as the totals of the largest aligned power-of-two blocks that make it
 * up. Each total is a balanced tree, so the totals depend on the range alone, and not on how it was
 * put together. */
#ifndef STRAKE_MPI_BLOCKS_H
#define STRAKE_MPI_BLOCKS_H

#include "algebra.h"

/* Lengths rise and then fall, so each occurs at most twice. */
enum { STRAKE_MAX_BLOCKS = 128 };

/* Sent between ranks as it is, up to the last total. */
typedef struct strake_blocks {
  uint64_t first;
  uint64_t end;
  uint32_t count;
  uint32_t is_spoiled; /* a rank failed to compute its share, so the totals are not to be used */
  char totals[STRAKE_MAX_BLOCKS * STRAKE_MAX_ACCUMULATOR_SIZE];
} strake_blocks;

/* The longest aligned block that can start at `position`, which is not 0. */
static inline uint64_t strake_longest_block(uint64_t position) { return position & -position; }

/* The length of the first block of [first, end). */
uint64_t strake_block_length(uint64_t first, uint64_t end);

void strake_blocks_clear(strake_blocks *blocks);

/* Adds the aligned block that starts at blocks->end. */
strake_status strake_blocks_push(const strake_algebra *algebra, strake_blocks *blocks,
                                 uint64_t length, const void *total);

/* Adds the range that follows. Either may be empty or spoiled. A failure spoils `blocks`. */
strake_status strake_blocks_append(const strake_algebra *algebra, strake_blocks *blocks,
                                   const strake_blocks *next);

/* The fold, from the left, of `init` and the blocks of a growing range that starts at 0. */
typedef struct strake_prefixes {
  bool has_init;
  uint32_t known;                               /* values[1] to values[known] are current */
  char values[65][STRAKE_MAX_ACCUMULATOR_SIZE]; /* values[d] covers `init` and d blocks */
} strake_prefixes;

/* The prefix at blocks->end: a value, or an empty view. Call it after each push. */
strake_status strake_blocks_prefix(const strake_algebra *algebra, const strake_blocks *blocks,
                                   strake_prefixes *prefixes, strake_view *prefix);

#endif
