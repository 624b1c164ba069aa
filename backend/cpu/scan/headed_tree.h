/* A tile's sweeps, in the fixed order, over accumulators that each have a head, which says whether
 * a segment starts among their items. */
#ifndef STRAKE_CPU_HEADED_TREE_H
#define STRAKE_CPU_HEADED_TREE_H

#include "backend/cpu/scan/setup.h"
#include "backend/cpu/scan/tree.h"
#include "backend/cpu/tiles/pass.h"

typedef struct strake_headed_tree {
  const strake_scan_setup *scan;
  size_t tile_items;
  char *total; /* the pass's: an accumulator, its head, and whatever the pass adds */
  char *ends;  /* two accumulators: the prefixes before and after the tile */
  /* The items if they are staged, and then each level above. On the way down, each turns into the
   * prefixes before its items, and one after. */
  char *stage;
  uint8_t *heads; /* of each level; the caller sets the items' */
  size_t height;
  size_t swept; /* the lowest level that has turned into prefixes */
  strake_cpu_headed_level levels[STRAKE_TREE_MAX_LEVELS];
} strake_headed_tree;

/* The memory that the next function needs: a multiple of any alignment. */
size_t strake_headed_tree_bytes(const strake_scan_setup *scan, const strake_tile_pass *pass);
void strake_headed_tree_start(strake_headed_tree *tree, const strake_scan_setup *scan,
                              const strake_tile_pass *pass, char *memory);

/* Sets the total, if the tile is whole. The first `skipped` items are heads that nothing sees. */
void strake_headed_tree_up(strake_headed_tree *tree, const char *items, size_t count,
                           size_t skipped);

/* Sets the ends, and moves the stack from the start of a whole tile to its end. */
void strake_headed_tree_set_ends(strake_headed_tree *tree, strake_prefix_stack *stack,
                                 bool is_first, size_t count);

/* Sweeps down as far as pays for `wanted` prefixes. With as many as items, the stage gets all. */
void strake_headed_tree_down(strake_headed_tree *tree, size_t wanted);

/* After that, the prefixes before some items. A place may be the count of items. */
void strake_headed_tree_pick(const strake_headed_tree *tree, const uint32_t *places, size_t count,
                             char *prefixes);

#endif
