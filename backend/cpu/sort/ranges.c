#include "backend/cpu/sort/ranges.h"

#include <string.h>

#include "backend/cpu/threads/parallel_for.h"
#include "policy/arithmetic.h"
#include "tuning/cpu_settings.h"

enum { RANK_BATCH = 128 };

/* Leaves the range in the sorted columns. Its ranks differ only in their low `bits`. */
static void sort_range(const strake_sorter *sorter, strake_sort_range range, unsigned bits,
                       size_t threads);

static unsigned width_of(uint64_t bits) { return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0; }

static strake_sort_range slice(strake_sort_range range, size_t from, size_t to) {
  return (strake_sort_range){range.at, range.first + from, to - from};
}

static strake_columns other_columns(const strake_sorter *sorter, strake_sort_range range) {
  return range.at.keys == sorter->spare.keys ? sorter->sorted : sorter->spare;
}

static void move_column(char *to, const char *from, strake_sort_range range, size_t size) {
  if (to != from) memcpy(to + range.first * size, from + range.first * size, range.count * size);
}

static void move_to_sorted(const strake_sorter *sorter, strake_sort_range range) {
  move_column(sorter->sorted.keys, range.at.keys, range, sorter->order.key_size);
  move_column(sorter->sorted.values, range.at.values, range, sorter->order.value_size);
}

/* Turns each part's count of each digit into the place of the first such item. */
static void assign_places(strake_sort_part *parts, size_t count, size_t place) {
  for (size_t digit = 0; digit < STRAKE_DIGITS; digit++) {
    for (size_t k = 0; k < count; k++) {
      const size_t items = parts[k].places[digit];
      parts[k].places[digit] = place;
      place += items;
    }
  }
}

/* ---- In the cache. ---- */

/* Not inlined, so that the recursion does not hold its table. */
static __attribute__((noinline)) strake_sort_range sort_by_digit(const strake_sorter *sorter,
                                                                 strake_sort_range range,
                                                                 unsigned shift, bool is_cold) {
  const strake_columns to = other_columns(sorter, range);
  strake_sort_part whole;
  strake_count_digits(&sorter->order, range, shift, whole.places);
  assign_places(&whole, 1, range.first);
  strake_distribute(&sorter->order, range, shift, to, whole.places, is_cold);
  range.at = to;
  return range;
}

/* Sorts each run of items whose ranks differ only in their low `bits`. */
static void sort_ties(const strake_sorter *sorter, strake_sort_range range, unsigned bits) {
  size_t run = 0;
  uint64_t ranks[RANK_BATCH], previous = 0;
  for (size_t done = 0; done < range.count; done += RANK_BATCH) {
    const size_t count = strake_min(RANK_BATCH, range.count - done);
    strake_rank_keys(&sorter->order, slice(range, done, done + count), ranks);
    for (size_t i = 0; i < count; previous = ranks[i++]) {
      if ((ranks[i] ^ previous) >> bits == 0) continue;
      if (done + i - run > 1) sort_range(sorter, slice(range, run, done + i), bits, 1);
      run = done + i;
    }
  }
  sort_range(sorter, slice(range, run, range.count), bits, 1);
}

/* Takes only as many of the highest digits as leave few items tied. */
static void sort_in_cache(const strake_sorter *sorter, strake_sort_range range, unsigned bits) {
  const unsigned enough = (unsigned)strake_round_up(width_of(range.count) + 3, STRAKE_DIGIT_BITS);
  const unsigned lowest = bits > enough ? bits - enough : 0;
  for (unsigned shift = lowest; shift < bits; shift += STRAKE_DIGIT_BITS)
    range = sort_by_digit(sorter, range, shift, shift == lowest);
  move_to_sorted(sorter, range);
  range.at = sorter->sorted;
  if (lowest) sort_ties(sorter, range, lowest);
}

/* ---- In parts, one for each thread. ---- */

typedef struct split {
  const strake_sorter *sorter;
  strake_sort_range range;
  unsigned bits;
  size_t threads;
  strake_sort_part *parts;
  void (*step)(const struct split *self, strake_sort_range items, strake_sort_part *part);
  size_t ends[STRAKE_DIGITS]; /* of each digit's bucket */
} split;

static unsigned top_shift(const split *self) {
  return self->bits > STRAKE_DIGIT_BITS ? self->bits - STRAKE_DIGIT_BITS : 0;
}

static void for_each(const split *self, size_t count, strake_cpu_body *body) {
  strake_cpu_parallel_for(&(strake_cpu_plan){.threads = self->threads, .tile = 1}, count, 1, body,
                          self);
}

static void step_parts(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const split *self = context;
  const size_t n = self->range.count, length = strake_divide_up(n, self->threads);
  for (size_t k = first; k < first + count; k++)
    self->step(self, slice(self->range, strake_min(k * length, n), strake_min((k + 1) * length, n)),
               &self->parts[k]);
}

#define FOR_EACH_PART(self, its_step) \
  ((self)->step = (its_step), for_each(self, (self)->threads, step_parts))

/* Stops once the highest bit that could differ does. */
static void compare_part(const split *self, strake_sort_range items, strake_sort_part *part) {
  uint64_t ranks[RANK_BATCH], first, differing = 0;
  strake_rank_keys(&self->sorter->order, slice(self->range, 0, 1), &first);
  for (size_t done = 0; done < items.count && width_of(differing) < self->bits;
       done += RANK_BATCH) {
    const size_t count = strake_min(RANK_BATCH, items.count - done);
    strake_rank_keys(&self->sorter->order, slice(items, done, done + count), ranks);
    for (size_t i = 0; i < count; i++) differing |= ranks[i] ^ first;
  }
  part->differing_bits = differing;
}

static void move_part(const split *self, strake_sort_range items, strake_sort_part *part) {
  (void)part;
  move_to_sorted(self->sorter, items);
}

static void count_part(const split *self, strake_sort_range items, strake_sort_part *part) {
  strake_count_digits(&self->sorter->order, items, top_shift(self), part->places);
}

static void distribute_part(const split *self, strake_sort_range items, strake_sort_part *part) {
  strake_distribute(&self->sorter->order, items, top_shift(self),
                    other_columns(self->sorter, items), part->places, true);
}

static strake_sort_range bucket_of(const split *self, size_t digit) {
  const size_t first = digit ? self->ends[digit - 1] : self->range.first;
  return (strake_sort_range){other_columns(self->sorter, self->range), first,
                             self->ends[digit] - first};
}

/* A bucket gets several only if one alone would hold up the rest. */
static size_t threads_for(const split *self, strake_sort_range bucket) {
  if (bucket.count <= self->range.count / strake_min(2 * self->threads, STRAKE_DIGITS / 4))
    return 1;
  const strake_cpu_plan *plan = self->sorter->plan;
  const size_t worthwhile =
      bucket.count * plan->call.item / plan->row->settings[STRAKE_CPU_THREAD_BYTES];
  return strake_max(strake_min(worthwhile, self->threads), 1);
}

static void sort_small_buckets(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const split *self = context;
  for (size_t digit = first; digit < first + count; digit++) {
    const strake_sort_range bucket = bucket_of(self, digit);
    if (threads_for(self, bucket) == 1) sort_range(self->sorter, bucket, top_shift(self), 1);
  }
}

static void split_by_top_digit(split *self) {
  FOR_EACH_PART(self, count_part);
  assign_places(self->parts, self->threads, self->range.first);
  FOR_EACH_PART(self, distribute_part);
  memcpy(self->ends, self->parts[self->threads - 1].places, sizeof self->ends);
  for_each(self, STRAKE_DIGITS, sort_small_buckets);
  for (size_t digit = 0; digit < STRAKE_DIGITS; digit++) {
    const strake_sort_range bucket = bucket_of(self, digit);
    const size_t threads = threads_for(self, bucket);
    if (threads > 1) sort_range(self->sorter, bucket, top_shift(self), threads);
  }
}

static void skip_common_bits(split *self) {
  FOR_EACH_PART(self, compare_part);
  uint64_t differing = 0;
  for (size_t k = 0; k < self->threads; k++) differing |= self->parts[k].differing_bits;
  self->bits = width_of(differing);
}

static void sort_range(const strake_sorter *sorter, strake_sort_range range, unsigned bits,
                       size_t threads) {
  if (range.count <= STRAKE_FEW_KEYS) {
    if (range.count) strake_sort_few(&sorter->order, range, sorter->sorted);
    return;
  }
  /* Only the calling thread ever splits a range among several, so it has the sorter's parts. */
  strake_sort_part whole;
  split self;
  self.sorter = sorter;
  self.range = range;
  self.bits = bits;
  self.threads = threads;
  self.parts = threads > 1 ? sorter->parts : &whole;
  skip_common_bits(&self);
  const size_t bytes = range.count * (sorter->order.key_size + sorter->order.value_size);
  if (self.bits == 0)
    FOR_EACH_PART(&self, move_part);
  else if (threads == 1 && bytes <= sorter->plan->tile)
    sort_in_cache(sorter, range, self.bits);
  else
    split_by_top_digit(&self);
}

void strake_sort_ranges(const strake_sorter *sorter, strake_columns given, size_t n) {
  sort_range(sorter, (strake_sort_range){given, 0, n}, 8 * (unsigned)sorter->order.key_size,
             sorter->plan->threads);
}
