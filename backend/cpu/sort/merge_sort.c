/* Each thread sorts a share. Rounds then merge pairs of runs, and each thread writes its share. */
#include "backend/cpu/sort/merge_sort.h"

#include "backend/cpu/sort/sorter.h"
#include "backend/host/kernel.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

enum { MAX_SHARES = 256 };

typedef struct merge_round {
  const strake_merge_sorter *sorter;
  size_t shares, share_items;
  size_t long_shares; /* the first so many have one item more */
  atomic_bool *is_unsorted;
  size_t width; /* of a run, in shares */
  char *from, *to;
  bool ends_in_spare;
  size_t taken[MAX_SHARES]; /* from the pair's first run, by the end of each share */
} merge_round;

strake_status strake_open_merge_sorter(const strake_policy *policy, const strake_order *order,
                                       size_t value_size, strake_merge_sorter *sorter) {
  static const char *const files[] = {strake_text_host_items, strake_text_cpu_merge_sort_interface,
                                      strake_text_cpu_merge_sort, NULL};
  static const strake_kernel_text text = {"cpu merge sort", files, {"STRAKE_VALUE_BYTES"}};
  strake_kernel_request request = {.key = {.text = &text, .constants = {(uint32_t)value_size}}};
  strake_bind_order(order, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  const strake_type key = order->key_type;
  *sorter = (strake_merge_sorter){
      kernel, order->context,
      strake_round_up(strake_type_size(key) + value_size, strake_type_align(key))};
  return STRAKE_OK;
}

static size_t start_of(const merge_round *self, size_t share) {
  share = strake_min(share, self->shares);
  return self->share_items * share + strake_min(share, self->long_shares);
}

/* Each check starts one item early, to cover the joins. */
static void check_shares(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const merge_round *self = context;
  const strake_merge_sorter *sorter = self->sorter;
  const size_t start = start_of(self, first) - (first > 0), end = start_of(self, first + count);
  if (!sorter->kernel->is_sorted(self->from + start * sorter->item_size, end - start,
                                 sorter->context))
    atomic_store(self->is_unsorted, true);
}

static void sort_shares(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const merge_round *self = context;
  const strake_merge_sorter *sorter = self->sorter;
  for (size_t share = first; share < first + count; share++) {
    const size_t start = start_of(self, share), at = start * sorter->item_size;
    sorter->kernel->sort(self->from + at, self->to + at, start_of(self, share + 1) - start,
                         self->ends_in_spare, sorter->context);
  }
}

static size_t first_of_pair(const merge_round *self, size_t share) {
  return share - share % (2 * self->width);
}

static strake_sorted_runs pair_of(const merge_round *self, size_t share) {
  const size_t first = first_of_pair(self, share), size = self->sorter->item_size;
  const size_t a = start_of(self, first), b = start_of(self, first + self->width);
  return (strake_sorted_runs){self->from + a * size, self->from + b * size, b - a,
                              start_of(self, first + 2 * self->width) - b};
}

/* What the earlier shares of the pair leave of its runs. */
static strake_sorted_runs rest_of_pair(const merge_round *self, size_t share) {
  const strake_sorted_runs runs = pair_of(self, share);
  const size_t first = first_of_pair(self, share), size = self->sorter->item_size;
  const size_t a = share == first ? 0 : self->taken[share - 1];
  const size_t b = start_of(self, share) - start_of(self, first) - a;
  return (strake_sorted_runs){(const char *)runs.a + a * size, (const char *)runs.b + b * size,
                              runs.a_count - a, runs.b_count - b};
}

/* Each search starts where the last ended, so the shares fit together under any `less`. */
static void split_pairs(merge_round *self) {
  for (size_t share = 0; share < self->shares; share++) {
    const strake_sorted_runs rest = rest_of_pair(self, share);
    self->taken[share] =
        pair_of(self, share).a_count - rest.a_count +
        self->sorter->kernel->split(rest, start_of(self, share + 1) - start_of(self, share),
                                    self->sorter->context);
  }
}

static void merge_shares(const void *context, size_t member, size_t first, size_t count) {
  (void)member;
  const merge_round *self = context;
  const strake_merge_sorter *sorter = self->sorter;
  for (size_t share = first; share < first + count; share++) {
    const size_t start = start_of(self, share);
    strake_sorted_runs part = rest_of_pair(self, share);
    part.a_count -= pair_of(self, share).a_count - self->taken[share];
    part.b_count = start_of(self, share + 1) - start - part.a_count;
    sorter->kernel->merge(part, self->to + start * sorter->item_size, sorter->context);
  }
}

static void swap_arrays(merge_round *self) {
  char *written = self->to;
  self->to = self->from;
  self->from = written;
}

void strake_merge_sort(const strake_merge_sorter *sorter, size_t threads, char *items, char *spare,
                       size_t count) {
  if (threads <= 1) {
    sorter->kernel->sort(items, spare, count, false, sorter->context);
    return;
  }
  const size_t shares = threads < MAX_SHARES ? threads : MAX_SHARES;
  atomic_bool is_unsorted = false;
  merge_round self = {sorter,       shares,        count / shares, count % shares,
                      &is_unsorted, .from = items, .to = spare};
  const strake_sort_team team = {shares, 0};
  strake_for_each(team, shares, check_shares, &self);
  if (!is_unsorted) return;
  self.ends_in_spare = strake_bit_width(self.shares - 1) % 2;
  strake_for_each(team, self.shares, sort_shares, &self);
  if (self.ends_in_spare) swap_arrays(&self);
  for (self.width = 1; self.width < self.shares; self.width *= 2) {
    split_pairs(&self);
    strake_for_each(team, self.shares, merge_shares, &self);
    swap_arrays(&self);
  }
}
