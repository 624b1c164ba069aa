/* A range of the whole array, as the totals of the largest aligned power-of-two blocks that make it
 * up. Each total is a balanced tree, so the totals depend on the range alone, and not on how it was
 * put together. */
#ifndef STRAKE_MPI_BLOCKS_H
#define STRAKE_MPI_BLOCKS_H

#include "algebra.h"

/* Lengths rise and then fall, so each occurs at most twice. */
enum { STRAKE_MAX_BLOCKS = 128 };

/* Sent between ranks as it is, followed by the totals' values. */
typedef struct strake_range {
  uint64_t first;
  uint64_t end;
  uint32_t count;
  uint32_t is_spoiled; /* a rank did not compute its share, so there are no totals */
} strake_range;

typedef struct strake_blocks {
  strake_range range;
  strake_term totals[STRAKE_MAX_BLOCKS];
} strake_blocks;

/* The longest aligned block that can start at `position`, which is not 0. */
static inline uint64_t strake_longest_block(uint64_t position) { return position & -position; }

/* The length of the first block of [first, end). */
uint64_t strake_block_length(uint64_t first, uint64_t end);

void strake_blocks_spoil(strake_blocks *blocks);

/* Adds the aligned block that starts at the range's end. */
void strake_blocks_push(strake_algebra *algebra, strake_blocks *blocks, uint64_t length,
                        strake_term total);

/* Adds the range that follows. Either may be empty or spoiled. */
void strake_blocks_append(strake_algebra *algebra, strake_blocks *blocks,
                          const strake_blocks *next);

/* The fold, from the left, of `init` and the blocks of a growing range that starts at 0. */
typedef struct strake_fold {
  uint32_t known;        /* terms[1] to terms[known] are current */
  strake_term terms[65]; /* terms[d] covers `init` and d blocks; terms[0] may be STRAKE_NO_TERM */
} strake_fold;

/* The prefix at the range's end, or STRAKE_NO_TERM if it is empty. Call it after each push. */
strake_term strake_blocks_prefix(strake_algebra *algebra, const strake_blocks *blocks,
                                 strake_fold *fold);

#endif
