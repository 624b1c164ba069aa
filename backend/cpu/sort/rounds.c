#include "backend/cpu/sort/rounds.h"

#include "backend/cpu/sort/leaf.h"
#include "backend/cpu/sort/sample.h"
#include "backend/cpu/sort/split.h"
#include "backend/cpu/sort/survey.h"

/* Keys can be built to mislead every sample, so later rounds split by their highest bits. */
enum { SAMPLED_ROUNDS = 3 };

typedef struct sort_round {
  const strake_sorter *sorter;
  size_t number;
  strake_items given;
  const strake_sort_range *ranges;
  strake_range_list *unsorted; /* for the next round */
} sort_round;

static void copy_given(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const sort_round *self = context;
  const strake_item_kind *kind = &self->sorter->kind;
  strake_copy_items(kind, strake_items_from(kind, self->sorter->sorted, first),
                    strake_items_from(kind, self->given, first), count);
}

/* Returns false, having written nothing, if the range is already sorted. */
static bool sort_range(const sort_round *self, strake_sort_range range, strake_sort_team team) {
  const strake_sorter *sorter = self->sorter;
  const strake_item_kind *kind = &sorter->kind;
  const strake_items given = strake_items_from(kind, self->given, range.first);
  if (strake_team_finds_sorted(sorter, team, given.keys, range.count)) return false;
  if (self->number > 0 && team.threads == 1 && range.count <= sorter->leaf_items) {
    strake_sort_leaf(kind, given, range.count, strake_items_from(kind, sorter->spare, range.first));
    return true;
  }
  const strake_split_shape shape = strake_shape_split(sorter, range.count, team.threads);
  _Alignas(STRAKE_LINE) strake_bucket_map map;
  if (self->number < SAMPLED_ROUNDS) {
    strake_map_by_sample(sorter, team, given.keys, range.count, shape.bucket_bits, &map);
  } else {
    const strake_rank_window bounds =
        strake_team_finds_bounds(sorter, team, given.keys, range.count);
    strake_map_evenly(bounds.low, bounds.high, shape.bucket_bits, &map);
  }
  strake_split(sorter, team, given, range, shape.tiles, &map, self->unsorted);
  return true;
}

static void sort_small_ranges(const void *context, size_t member, size_t first, size_t count) {
  const sort_round *self = context;
  for (size_t i = first; i < first + count; i++)
    if (strake_threads_for(self->sorter, self->ranges[i].count) == 1)
      sort_range(self, self->ranges[i], (strake_sort_team){1, member});
}

static void sort_ranges(const sort_round *self, size_t count) {
  size_t small = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t threads = strake_threads_for(self->sorter, self->ranges[i].count);
    if (threads > 1) sort_range(self, self->ranges[i], (strake_sort_team){threads, 0});
    small += threads == 1;
  }
  if (small)
    strake_for_each((strake_sort_team){self->sorter->plan->threads, 0}, count, sort_small_ranges,
                    self);
}

void strake_sort_in_rounds(const strake_sorter *sorter, strake_items given) {
  const strake_item_kind *kind = &sorter->kind;
  if (sorter->is_one_leaf) {
    strake_copy_items(kind, sorter->sorted, given, sorter->n);
    if (!strake_is_sorted(kind, given.keys, sorter->n))
      strake_sort_leaf(kind, sorter->sorted, sorter->n,
                       strake_items_at(kind, sorter->workspaces, sorter->n));
    return;
  }
  strake_range_list unsorted = {sorter->lists[0], 0};
  sort_round self = {sorter, 0, given, NULL, &unsorted};
  const strake_sort_team everyone = {sorter->plan->threads, 0};
  if (!sort_range(&self, (strake_sort_range){0, sorter->n}, everyone) &&
      memcmp(&given, &sorter->sorted, sizeof given) != 0)
    strake_cpu_parallel_for(sorter->plan, sorter->n, strake_item_size(kind), copy_given, &self);
  self.given = sorter->sorted;
  for (size_t count; (count = atomic_exchange(&unsorted.count, 0)) != 0;) {
    self.ranges = unsorted.ranges;
    unsorted.ranges = sorter->lists[++self.number % 2];
    sort_ranges(&self, count);
  }
}
