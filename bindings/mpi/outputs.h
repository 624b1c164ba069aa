/* Writes a part's outputs from the prefixes at its full blocks, in a fixed few calls. */
#ifndef STRAKE_MPI_OUTPUTS_H
#define STRAKE_MPI_OUTPUTS_H

#include "part.h"

typedef struct strake_outputs {
  size_t blocks;       /* full ones */
  uint64_t starts[65]; /* of each, and of the tail */
  size_t batched;      /* how many of the first blocks are scanned together */
  size_t items;        /* in the array where that is done */
  char *array;         /* in the policy's memory, and followed by a copy of `heads` */
  char *heads;         /* on the host */
} strake_outputs;

strake_status strake_outputs_plan(const strake_part *part, strake_scratch *scratch,
                                  strake_outputs *outputs);

/* `prefixes` are on the host, one for each of `starts`. The first is NULL if it is empty. */
strake_status strake_outputs_write(const strake_part *part, const strake_outputs *outputs,
                                   const char *const *prefixes);

#endif
