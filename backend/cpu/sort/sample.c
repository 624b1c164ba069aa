#include "backend/cpu/sort/sample.h"

#include "backend/cpu/sort/leaf.h"
#include "policy/arithmetic.h"

enum {
  SAMPLES_PER_BUCKET = 8,
  SHORT_BUCKET = 8192, /* items: it gets half as many, since one thread sorts the sample */
  DRAWN_TOGETHER = 128,
  CROWDING_BY_CHANCE = 8, /* samples in a bucket of even width, beyond twice its share */
  SPLITTER_BITS = 31      /* which leaves room for one past the last */
};

typedef struct sample {
  const strake_sort_order *order;
  const char *keys;
  size_t part; /* keys for each that is drawn */
  size_t size;
  uint64_t *ranks;
} sample;

/* One key from each part, at a scrambled place so as to miss any period. */
STRAKE_INLINE void draw_with(strake_sort_order order, sample self, size_t first, size_t end) {
  const uint64_t reach = strake_min(self.part, UINT32_MAX);
  for (size_t k = first; k < end; k++) {
    const uint64_t fraction = k * k * 0x9E3779B97F4A7C15 >> 32;
    self.ranks[k] = strake_rank_64(order, self.keys, k * self.part + (fraction * reach >> 32));
  }
}

/* Each key misses the cache, so the team shares them out. */
static void draw(const void *context, size_t member, size_t batch, size_t batches) {
  (void)member;
  const sample *self = context;
  const size_t end = strake_min((batch + batches) * DRAWN_TOGETHER, self->size);
  STRAKE_BY_KEY(self->order, draw_with, draw_with, *self, batch * DRAWN_TOGETHER, end)
}

static strake_rank_window window_over(uint64_t low, uint64_t high, unsigned bits) {
  const unsigned span = strake_bit_width(high - low);
  return (strake_rank_window){low, high, span > bits ? span - bits : 0};
}

void strake_map_evenly(uint64_t low, uint64_t high, unsigned bits, strake_bucket_map *map) {
  map->window = window_over(low, high, bits);
  map->bits = strake_bit_width((high - low) >> map->window.shift);
  map->has_splitters = false;
}

static bool is_balanced(const strake_bucket_map *map, const uint64_t *ranks, size_t samples,
                        size_t most) {
  uint16_t counts[STRAKE_MAX_BUCKETS];
  memset(counts, 0, sizeof *counts << map->bits);
  for (size_t k = 0; k < samples; k++)
    if (++counts[(ranks[k] - map->window.low) >> map->window.shift] > most) return false;
  return true;
}

/* It reaches a step past both ends, so that keys beyond them do not join a common key's bucket. */
static strake_rank_window splitters_window(uint64_t first, uint64_t last, size_t key_size) {
  const uint64_t greatest = UINT64_MAX >> (64 - 8 * key_size);
  const uint64_t step = (uint64_t)2 << window_over(first, last, SPLITTER_BITS).shift;
  return window_over(first - strake_min(step, first), last + strake_min(step, greatest - last),
                     SPLITTER_BITS);
}

/* Takes every `step`th of the sorted ranks. One that repeats is followed by the number after it. */
static size_t pick_splitters(strake_rank_window window, const uint64_t *ranks, size_t samples,
                             size_t step, uint32_t *splitters) {
  size_t count = 0;
  for (size_t k = step; k < samples; k += step) {
    const uint32_t splitter = (uint32_t)((ranks[k] - window.low) >> window.shift);
    if (count == 0 || splitter > splitters[count - 1])
      splitters[count++] = splitter;
    else if (splitter == splitters[count - 1] &&
             splitter == (ranks[k - step] - window.low) >> window.shift)
      splitters[count++] = splitter + 1;
  }
  return count;
}

static void build_tree(const uint32_t *splitters, size_t count, strake_bucket_map *map) {
  map->has_splitters = true;
  map->bits = strake_bit_width(count);
  const size_t leaves = (size_t)1 << map->bits;
  /* A vector search loads the first 16 nodes at once. */
  memset(map->splitters, 0, STRAKE_LINE);
  for (size_t k = 1; k < leaves; k++)
    map->splitters[(leaves + k) >> (__builtin_ctzll(k) + 1)] =
        k <= count ? splitters[k - 1] : UINT32_MAX;
}

void strake_map_by_sample(const strake_sorter *sorter, strake_sort_team team, const char *keys,
                          size_t count, unsigned bits, strake_bucket_map *map) {
  const strake_item_kind *kind = &sorter->kind;
  char *workspace = strake_workspace_of(sorter, team, 0);
  const size_t room =
      strake_min(team.threads * sorter->workspace_bytes / STRAKE_BYTES_PER_SAMPLE, count);
  const size_t wanted = count >> bits < SHORT_BUCKET ? SAMPLES_PER_BUCKET / 2 : SAMPLES_PER_BUCKET;
  const size_t step = strake_min(wanted, room >> bits), samples = step << bits;
  uint64_t *ranks = (uint64_t *)workspace;
  const sample drawn = {&kind->order, keys, count / samples, samples, ranks};
  strake_for_each(team, strake_divide_up(samples, DRAWN_TOGETHER), draw, &drawn);

  /* Buckets of even width need no search. */
  const strake_item_kind of_ranks = {kind->loops, {sizeof *ranks, false, UINT64_MAX, 0}, 0};
  const strake_rank_bounds bounds = kind->loops->sort.bounds(&of_ranks.order, workspace, samples);
  strake_map_evenly(bounds.low, bounds.high, bits, map);
  /* Their width is a power of two, so the keys may reach only half of them. */
  const size_t reached = ((bounds.high - bounds.low) >> map->window.shift) + 1;
  const bool have_room =
      2 * reached > (size_t)1 << bits && 2 * count / reached <= sorter->workspace_items;
  const size_t share = have_room ? samples / reached : step;
  if (is_balanced(map, ranks, samples, 2 * share + CROWDING_BY_CHANCE)) return;

  char *rest = (char *)(ranks + samples);
  strake_sort_leaf(&of_ranks, strake_items_at(&of_ranks, workspace, samples), samples,
                   strake_items_at(&of_ranks, rest, samples));
  map->window = splitters_window(ranks[step], ranks[samples - step], kind->order.key_size);
  uint32_t *splitters = (uint32_t *)rest;
  build_tree(splitters, pick_splitters(map->window, ranks, samples, step, splitters), map);
}
