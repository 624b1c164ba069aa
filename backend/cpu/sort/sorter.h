/* What the phases of a sort share, and its layout in scratch. */
#ifndef STRAKE_CPU_SORT_SORTER_H
#define STRAKE_CPU_SORT_SORTER_H

#include <stdatomic.h>

#include "backend/cpu/sort/items.h"
#include "backend/cpu/threads/parallel_for.h"

enum { STRAKE_MIN_PIECES = 16 }; /* that the smallest tile has room to record */

typedef struct strake_sort_range {
  size_t first;
  size_t count;
} strake_sort_range;

/* Ranges that are yet to be sorted. Each is longer than a workspace holds. */
typedef struct strake_range_list {
  strake_sort_range *ranges;
  atomic_size_t count;
} strake_range_list;

typedef struct strake_sorter {
  const strake_cpu_plan *plan;
  strake_item_kind kind;
  size_t n;
  size_t workspace_bytes; /* for each thread */
  size_t workspace_items; /* the most that it holds */
  size_t leaf_items;      /* the most that are sorted without a split: no fewer */
  size_t tile_items;      /* at most */
  size_t items_per_piece; /* the least, on average */
  bool stages_tiles;      /* they are dealt in the workspace, and streamed from there */
  bool is_one_leaf;       /* and so has only a workspace */

  strake_items sorted;
  strake_items spare;
  char *workspaces;
  uint32_t *pieces; /* a range has the part from first / items_per_piece */
  strake_sort_range *lists[2];
} strake_sorter;

/* The threads that work on one range. A team of one may itself be any member of the sort's. */
typedef struct strake_sort_team {
  size_t threads;
  size_t first_member;
} strake_sort_team;

/* Sets the sizes, and returns the bytes of scratch: SIZE_MAX if more than any machine has. The plan
 * is changed to match. */
size_t strake_size_sorter(strake_sorter *sorter, strake_cpu_plan *plan, strake_item_kind kind,
                          size_t n);

void strake_place_sorter(strake_sorter *sorter, strake_items sorted, char *scratch);

static inline char *strake_workspace_of(const strake_sorter *sorter, strake_sort_team team,
                                        size_t member) {
  return sorter->workspaces + (team.first_member + member) * sorter->workspace_bytes;
}

/* The threads for `count` items: several only if one alone would hold up the rest. */
size_t strake_threads_for(const strake_sorter *sorter, size_t count);

/* The team's threads take the indices below `count` one at a time. */
void strake_for_each(strake_sort_team team, size_t count, strake_cpu_body *body,
                     const void *context);

#endif
