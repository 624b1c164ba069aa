/* The memory of one call, which all goes back at its end. */
#ifndef STRAKE_MPI_SCRATCH_H
#define STRAKE_MPI_SCRATCH_H

#include <strake/strake.h>

enum { STRAKE_MAX_SCRATCH_BLOCKS = 24 };

typedef struct strake_scratch {
  strake_policy *policy;
  size_t count;
  struct {
    void *memory;
    size_t bytes;
    bool is_on_heap;
  } blocks[STRAKE_MAX_SCRATCH_BLOCKS];
} strake_scratch;

/* Room for n items, aligned for any type: in the policy's memory, or in the host's. `pointer` is
 * the address of a pointer of any type. */
strake_status strake_scratch_take(strake_scratch *scratch, size_t n, size_t size, void *pointer);
strake_status strake_scratch_take_host(strake_scratch *scratch, size_t n, size_t size,
                                       void *pointer);

/* Returns `status`. The ranks have agreed on it, so a failure here leaves it and its message. */
strake_status strake_scratch_release(strake_scratch *scratch, strake_status status);

static inline size_t strake_round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

#endif
