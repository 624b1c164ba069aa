/* A quickselect for all the cuts at once. Items go by key, then rank, then place, so no two tie,
 * and that is the order of a stable sort. In each round every open window gets a few pivots, and
 * shrinks to lie between the nearest on either side of its cut. */
#include "cuts.h"

#include <strake/source.h>

#include "order.h"
#include "try.h"

/* The first is exact if the keys are equal or already in order. The second is close if the ranks
 * have alike keys. The third bounds the expected number of rounds, whatever the keys. */
enum { IN_RANK_ORDER, AT_QUANTILE, AT_RANDOM, PIVOTS };

strake_status strake_cuts_prepare(strake_cuts *cuts, strake_share *share) {
  strake_scratch *scratch = &share->scratch;
  const size_t ranks = (size_t)share->group->ranks, pivots = PIVOTS * ranks;
  const size_t key_size = strake_type_size(share->types[STRAKE_KEYS]);
  *cuts = (strake_cuts){.share = share};
  TRY(strake_scratch_take_host(scratch, ranks, sizeof(size_t), &cuts->open));
  TRY(strake_scratch_take_host(scratch, pivots, key_size, &cuts->pivots));
  TRY(strake_scratch_take_host(scratch, 2 * ranks + 4 * pivots, sizeof(uint64_t), &cuts->before));
  cuts->totals = cuts->before + ranks;
  cuts->places = cuts->totals + ranks;
  cuts->sums = cuts->places + pivots;
  cuts->bounds = cuts->sums + pivots;
  if (!share->sort.less) return STRAKE_OK;
  TRY(strake_scratch_take(scratch, pivots, key_size, &cuts->policy_pivots));
  return strake_scratch_take(scratch, 2 * pivots, sizeof(uint64_t), &cuts->policy_bounds);
}

static strake_window *window_of(const strake_cuts *self, size_t k) {
  return &self->share->windows[self->open[k]];
}

/* Drops the windows whose cut is known to be at one end. */
static strake_status measure_windows(strake_cuts *self) {
  MPI_Comm comm = self->share->group->comm;
  for (size_t k = 0; k < self->count; k++)
    self->totals[k] = window_of(self, k)->end - window_of(self, k)->first;
  TRY(CALL_MPI(MPI_Scan, self->totals, self->before, (int)self->count, MPI_UINT64_T, MPI_SUM,
               comm));
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, self->totals, (int)self->count, MPI_UINT64_T, MPI_SUM,
               comm));
  size_t kept = 0;
  for (size_t k = 0; k < self->count; k++) {
    strake_window *window = window_of(self, k);
    if (window->wanted == 0) {
      window->end = window->first;
    } else if (window->wanted == self->totals[k]) {
      window->first = window->end;
    } else {
      self->before[kept] = self->before[k] - (window->end - window->first);
      self->totals[kept] = self->totals[k];
      self->open[kept++] = self->open[k];
    }
  }
  self->count = kept;
  return STRAKE_OK;
}

typedef enum origin { LOWER_RANK, THIS_RANK, HIGHER_RANK } origin;

/* Whose item pivot p is, and if it is this rank's, its place in the window. */
static origin choose_pivot(const strake_cuts *self, uint64_t round, size_t p, uint64_t *place) {
  const size_t k = p / PIVOTS;
  const strake_window *window = window_of(self, k);
  const uint64_t length = window->end - window->first, total = self->totals[k];
  const uint64_t drawn =
      p % PIVOTS == IN_RANK_ORDER ? window->wanted : strake_random(round, p) % total;
  if (drawn < self->before[k]) return LOWER_RANK;
  *place = drawn - self->before[k];
  if (*place >= length) return HIGHER_RANK;
  if (p % PIVOTS == AT_QUANTILE) {
    const uint64_t guess = (uint64_t)((double)window->wanted / (double)total * (double)length);
    *place = guess < length ? guess : length - 1;
  }
  return THIS_RANK;
}

static strake_status spread_pivots(strake_cuts *self, uint64_t round) {
  const strake_share *share = self->share;
  const size_t size = strake_type_size(share->types[STRAKE_KEYS]), pivots = PIVOTS * self->count;
  memset(self->pivots, 0, pivots * size);
  for (size_t p = 0; p < pivots; p++) {
    uint64_t place = 0;
    if (choose_pivot(self, round, p, &place) == THIS_RANK)
      memcpy(self->pivots + p * size,
             share->outgoing[STRAKE_KEYS] + (window_of(self, p / PIVOTS)->first + place) * size,
             size);
  }
  return CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, self->pivots, (int)(pivots * size), MPI_BYTE,
                  MPI_BOR, share->group->comm);
}

/* `less` runs only on the policy. With it, all of a rank's keys are in order. */
static strake_status search_by_less(const strake_cuts *self, size_t pivots) {
  const strake_share *share = self->share;
  const strake_type type = share->types[STRAKE_KEYS];
  strake_search_args search = {.n = pivots,
                               .needles = strake_array(type, self->policy_pivots),
                               .sorted_n = share->sort.n,
                               .sorted = strake_array(type, share->sorted[STRAKE_KEYS]),
                               .lower = strake_array(STRAKE_U64, self->policy_bounds),
                               .upper = strake_array(STRAKE_U64, self->policy_bounds + pivots),
                               .descending = share->sort.descending,
                               .source = share->sort.source,
                               .less = share->sort.less};
  memcpy(search.context, share->sort.context, sizeof search.context);
  TRY(strake_copy(share->policy, self->policy_pivots, self->pivots,
                  pivots * strake_type_size(type)));
  TRY(strake_search(share->policy, &search));
  return strake_copy(share->policy, self->bounds, self->policy_bounds,
                     2 * pivots * sizeof *self->bounds);
}

strake_status strake_cuts_warm_up(strake_cuts *cuts) {
  const strake_share *share = cuts->share;
  return share->sort.less ? search_by_less(cuts, PIVOTS * (size_t)share->group->ranks) : STRAKE_OK;
}

/* Where the items that come before pivot p end. With `with_ties`, equal keys do. */
static uint64_t find_bound(const strake_cuts *self, size_t p, bool with_ties) {
  const strake_share *share = self->share;
  uint64_t first = window_of(self, p / PIVOTS)->first, end = window_of(self, p / PIVOTS)->end;
  if (first == end) return first;
  if (share->sort.less) {
    const uint64_t bound = self->bounds[(with_ties ? PIVOTS * self->count : 0) + p];
    return bound < first ? first : bound > end ? end : bound;
  }
  const strake_coding coding = strake_coding_of(&share->sort);
  const uint64_t pivot = strake_code(coding, self->pivots + p * coding.size);
  while (first < end) {
    const uint64_t middle = first + (end - first) / 2;
    const uint64_t code = strake_code(coding, share->outgoing[STRAKE_KEYS] + middle * coding.size);
    if (code < pivot || (with_ties && code == pivot))
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

static void place_pivots(strake_cuts *self, uint64_t round) {
  for (size_t p = 0; p < PIVOTS * self->count; p++) {
    const origin from = choose_pivot(self, round, p, &self->places[p]);
    if (from != THIS_RANK)
      self->places[p] =
          find_bound(self, p, from == HIGHER_RANK) - window_of(self, p / PIVOTS)->first;
  }
}

/* A pivot before the cut leaves the window too, so that every round makes progress. */
static void narrow_window(strake_cuts *self, uint64_t round, size_t k) {
  strake_window *window = window_of(self, k);
  strake_window next = *window;
  uint64_t passed = 0, nearest_after = UINT64_MAX, unused;
  for (size_t p = PIVOTS * k; p < PIVOTS * (k + 1); p++) {
    const uint64_t sum = self->sums[p], place = window->first + self->places[p];
    if (sum == window->wanted) {
      *window = (strake_window){place, place, 0};
      return;
    }
    if (sum < window->wanted && sum >= passed) {
      passed = sum + 1;
      next.first = place + (choose_pivot(self, round, p, &unused) == THIS_RANK);
    } else if (sum > window->wanted && sum < nearest_after) {
      nearest_after = sum;
      next.end = place;
    }
  }
  next.wanted -= passed;
  if (next.end < next.first) next.end = next.first; /* `less` is no strict weak order */
  *window = next;
}

strake_status strake_cuts_find(strake_cuts *cuts) {
  const strake_share *share = cuts->share;
  const strake_group *group = share->group;
  for (cuts->count = 0; cuts->count + 1 < (size_t)group->ranks; cuts->count++)
    cuts->open[cuts->count] = cuts->count + 1;
  for (uint64_t round = 0;; round++) {
    TRY(measure_windows(cuts));
    if (cuts->count == 0) return STRAKE_OK;
    const size_t pivots = PIVOTS * cuts->count;
    TRY(spread_pivots(cuts, round));
    const strake_status searched =
        share->sort.less && share->sort.n ? search_by_less(cuts, pivots) : STRAKE_OK;
    memset(cuts->places, 0, pivots * sizeof *cuts->places);
    if (searched == STRAKE_OK) place_pivots(cuts, round);
    cuts->places[pivots] = searched != STRAKE_OK;
    TRY(CALL_MPI(MPI_Allreduce, cuts->places, cuts->sums, (int)pivots + 1, MPI_UINT64_T, MPI_SUM,
                 group->comm));
    if (cuts->sums[pivots]) return searched;
    for (size_t k = 0; k < cuts->count; k++) narrow_window(cuts, round, k);
  }
}
