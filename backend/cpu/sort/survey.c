#include "backend/cpu/sort/survey.h"

#include "policy/arithmetic.h"

enum { PART_ITEMS = 16 << 10 };

typedef struct findings {
  atomic_bool has_descent;
  _Atomic uint64_t low, high;
} findings;

typedef struct survey {
  const strake_item_kind *kind;
  const char *keys;
  size_t count;
  findings *found;
} survey;

static const char *keys_from(const survey *self, size_t part) {
  return self->keys + part * PART_ITEMS * self->kind->order.key_size;
}

/* A part includes the first key of the next. */
static void seek_descent(const void *context, size_t member, size_t part, size_t parts) {
  (void)member;
  const survey *self = context;
  const size_t count = strake_min(parts * PART_ITEMS + 1, self->count - part * PART_ITEMS);
  if (!atomic_load(&self->found->has_descent) &&
      !strake_is_sorted(self->kind, keys_from(self, part), count))
    atomic_store(&self->found->has_descent, true);
}

bool strake_team_finds_sorted(const strake_sorter *sorter, strake_sort_team team, const char *keys,
                              size_t count) {
  /* Most keys show a descent before the other threads could start. */
  if (!strake_is_sorted(&sorter->kind, keys, strake_min(count, STRAKE_SORT_BATCH))) return false;
  findings found = {.has_descent = false};
  const survey self = {&sorter->kind, keys, count, &found};
  strake_for_each(team, strake_divide_up(count, PART_ITEMS), seek_descent, &self);
  return !atomic_load(&found.has_descent);
}

static void widen_bounds(const void *context, size_t member, size_t part, size_t parts) {
  (void)member;
  const survey *self = context;
  const size_t count = strake_min(parts * PART_ITEMS, self->count - part * PART_ITEMS);
  const strake_rank_bounds own =
      self->kind->loops->sort.bounds(&self->kind->order, keys_from(self, part), count);
  uint64_t low = atomic_load(&self->found->low), high = atomic_load(&self->found->high);
  while (own.low < low && !atomic_compare_exchange_weak(&self->found->low, &low, own.low)) continue;
  while (own.high > high && !atomic_compare_exchange_weak(&self->found->high, &high, own.high))
    continue;
}

strake_rank_window strake_team_finds_bounds(const strake_sorter *sorter, strake_sort_team team,
                                            const char *keys, size_t count) {
  findings found = {.low = UINT64_MAX, .high = 0};
  const survey self = {&sorter->kind, keys, count, &found};
  strake_for_each(team, strake_divide_up(count, PART_ITEMS), widen_bounds, &self);
  return (strake_rank_window){atomic_load(&found.low), atomic_load(&found.high), 0};
}
