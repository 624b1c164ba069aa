/* One pass over memory in tiles, each of which needs the totals of those before it: the frame of
 * every scan, of a reduction and of a select. A tile publishes its total before it waits for
 * anything, and each thread folds the published totals into a stack of its own. So no chain runs
 * from tile to tile, and a thread only ever waits for tiles that another is already loading. */
#ifndef STRAKE_CPU_TILES_PASS_H
#define STRAKE_CPU_TILES_PASS_H

#include "backend/cpu/tiles/prefix_stack.h"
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

static inline size_t strake_aligned(size_t bytes) {
  return strake_round_up(bytes, STRAKE_MAX_TYPE_ALIGN);
}

static inline size_t strake_tile_count(const strake_tile_pass *pass) {
  return strake_divide_up(pass->end - pass->first, pass->tile_items);
}

static inline size_t strake_tile_stack_bytes(const strake_tile_pass *pass) {
  return strake_aligned(strake_prefix_stack_bytes(pass->total_size));
}

/* Returns the tile's total, or NULL if it is ragged, and so the last. */
static inline const void *strake_load_tile(const strake_tile_pass *pass, void *tile, size_t first) {
  const size_t count = strake_min(pass->tile_items, pass->end - first);
  const bool is_whole = count == pass->tile_items;
  const void *total = pass->steps->load(tile, first, count, is_whole);
  return is_whole ? total : NULL;
}

#endif
