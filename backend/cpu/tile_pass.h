/* One pass over memory in tiles, each of which needs the totals of those before it: the frame of
 * every scan, of a reduction and of copy_if. A tile publishes its total before it waits for
 * anything, and each thread folds the published totals into a stack of its own. So no chain runs
 * from tile to tile, and a thread only ever waits for tiles that another is already loading. */
#ifndef STRAKE_CPU_TILE_PASS_H
#define STRAKE_CPU_TILE_PASS_H

#include "backend/cpu/plan.h"
#include "backend/cpu/prefix_stack.h"
#include "policy/arithmetic.h"

typedef struct strake_tile_pass strake_tile_pass;

/* `tile` is a workspace, which holds one tile at a time. */
typedef struct strake_tile_steps {
  void (*start)(void *tile, const strake_tile_pass *pass);
  /* Returns the total, if it is wanted, which it only ever is of a whole tile. */
  const void *(*load)(void *tile, size_t first, size_t count, bool wants_total);
  /* Stores the tile's outputs, and moves the stack from its start to its end. `next` is the first
   * item of the tile that the workspace will hold next, for a prefetch. */
  void (*finish)(void *tile, strake_prefix_stack *stack, size_t next);
} strake_tile_steps;

struct strake_tile_pass {
  const strake_tile_steps *steps;
  const void *setup; /* for the steps */
  size_t first;
  size_t end;
  size_t total_size;
  size_t tile_items; /* a power of two */
  size_t tile_bytes; /* of a workspace: a multiple of any alignment */
  size_t threads;
  size_t share_tiles; /* the most tiles in a thread's share; 0 if they go by ticket */
  bool only_total;    /* no tile has outputs */
  bool prefetch;
  bool stream;
};

/* Sets the tile's length and how the threads divide the pass's items, of `item` bytes each. The
 * plan is changed to match. */
void strake_tile_pass_fit(strake_tile_pass *pass, strake_cpu_plan *plan, size_t item);

/* The memory that it needs: a multiple of any alignment. */
size_t strake_tile_pass_bytes(const strake_tile_pass *pass);

/* Takes `stack` from the initial value to the total, and sets its memory to a part of `memory`.
 * `initial` may be NULL. The calling thread has yet to end its streaming. */
void strake_tile_pass_run(const strake_tile_pass *pass, strake_prefix_stack *stack,
                          const void *initial, char *memory);

static inline size_t strake_aligned(size_t bytes) {
  return strake_round_up(bytes, STRAKE_MAX_TYPE_ALIGN);
}

#endif
