#include "deal.h"

#include "bins.h"
#include "try.h"

enum { MAX_BUCKETS = 2 * STRAKE_MOST_DEALING_RANKS + 1, GROUP = 8 };

struct strake_deal {
  strake_bins bins;
  uint64_t own_counts[STRAKE_MAX_BINS], counts[STRAKE_MAX_BINS];
  uint16_t bucket_of[STRAKE_MAX_BINS];
  uint64_t next[MAX_BUCKETS]; /* where each bucket's next item goes */
};

strake_status strake_deal_prepare(strake_share *share, strake_deal **deal) {
  return strake_scratch_take_host(&share->scratch, 1, sizeof **deal, deal);
}

typedef struct column {
  const char *from;
  int64_t stride;
  char *to;
  size_t size;
} column;

static column column_of(const strake_share *share, size_t j, strake_view view) {
  return (column){view.data, strake_skip_items(view, 0).stride, share->outgoing[j],
                  strake_type_size(view.type)};
}

static void count_keys(const strake_share *share, strake_deal *deal) {
  memset(deal->own_counts, 0, deal->bins.count * sizeof *deal->own_counts);
  uint16_t bins[STRAKE_BIN_BATCH];
  for (size_t first = 0; first < share->sort.n; first += STRAKE_BIN_BATCH) {
    const int n = strake_find_bins(share, &deal->bins, first, bins);
#pragma GCC unroll 4
    for (int i = 0; i < n; i++) deal->own_counts[bins[i]]++;
  }
}

/* The moves are compiled for each size of key, and for the usual sizes of value. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void move_item(column items, int64_t i, uint64_t place) {
  if (!items.size) return;
  __builtin_prefetch(items.to + place * items.size + STRAKE_LINE_BYTES, 1);
  memcpy(items.to + place * items.size, items.from + i * items.stride, items.size);
}

/* A processor may hold a load back until it knows where earlier stores go, so a group's lookups all
 * come before its stores. */
SPECIALISED void move_group(strake_deal *deal, const uint16_t *bins, column keys, column values,
                            int64_t first, int count) {
  uint64_t places[GROUP];
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) places[k] = deal->bucket_of[bins[k]];
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) places[k] = deal->next[places[k]]++;
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) move_item(keys, first + k, places[k]);
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) move_item(values, first + k, places[k]);
}

SPECIALISED void move_sized(const strake_share *share, strake_deal *deal, column values,
                            size_t key_size, size_t value_size) {
  column keys = column_of(share, STRAKE_KEYS, share->sort.keys);
  keys.size = key_size;
  values.size = value_size;
  uint16_t bins[STRAKE_BIN_BATCH];
  for (int64_t first = 0; first < (int64_t)share->sort.n; first += STRAKE_BIN_BATCH) {
    /* To find them again is quicker than to keep them in memory. */
    const int n = strake_find_bins(share, &deal->bins, (size_t)first, bins);
    int i = 0;
    for (; i + GROUP <= n; i += GROUP) move_group(deal, bins + i, keys, values, first + i, GROUP);
    for (; i < n; i++) move_group(deal, bins + i, keys, values, first + i, 1);
  }
}

SPECIALISED void move_by_value_size(const strake_share *share, strake_deal *deal, column values,
                                    size_t key_size) {
  switch (values.size) {
    case 0: move_sized(share, deal, values, key_size, 0); break;
    case 4: move_sized(share, deal, values, key_size, 4); break;
    case 8: move_sized(share, deal, values, key_size, 8); break;
    default: move_sized(share, deal, values, key_size, values.size); break;
  }
}

static void move_items(const strake_share *share, strake_deal *deal, column values) {
  switch (deal->bins.coding.size) {
    case 1: move_by_value_size(share, deal, values, 1); break;
    case 2: move_by_value_size(share, deal, values, 2); break;
    case 4: move_by_value_size(share, deal, values, 4); break;
    default: move_by_value_size(share, deal, values, 8); break;
  }
}

/* A bin with a cut is a bucket, and so are all the bins between two such. */
static void choose_buckets(strake_share *share, strake_deal *deal) {
  const int ranks = share->group->ranks;
  uint64_t before = 0, own_before = 0;
  uint16_t bucket = 0;
  int rank = 1;
  deal->next[0] = 0;
  for (size_t bin = 0; bin < deal->bins.count; bin++) {
    const uint64_t end = before + deal->counts[bin], own_end = own_before + deal->own_counts[bin];
    const bool has_cut = rank < ranks && share->starts[rank] < end;
    if (has_cut) deal->next[++bucket] = own_before;
    deal->bucket_of[bin] = bucket;
    if (has_cut) deal->next[++bucket] = own_end;
    for (; rank < ranks && share->starts[rank] < end; rank++) {
      const uint64_t wanted = share->starts[rank] - before;
      share->windows[rank] = (strake_window){own_before, wanted ? own_end : own_before, wanted};
    }
    before = end;
    own_before = own_end;
  }
  for (; rank < ranks; rank++) share->windows[rank] = (strake_window){own_before, own_before, 0};
}

strake_status strake_deal_items(strake_share *share, strake_deal *deal, strake_view values) {
  TRY(strake_choose_bins(share, &deal->bins));
  count_keys(share, deal);
  TRY(CALL_MPI(MPI_Allreduce, deal->own_counts, deal->counts, (int)deal->bins.count, MPI_UINT64_T,
               MPI_SUM, share->group->comm));
  choose_buckets(share, deal);
  move_items(share, deal, column_of(share, STRAKE_VALUES, values));
  uint64_t sorted_to = 0; /* several cuts may share a window */
  for (int rank = 1; rank < share->group->ranks; rank++) {
    const strake_window *window = &share->windows[rank];
    if (window->first == window->end || window->end == sorted_to) continue;
    sorted_to = window->end;
    const strake_sort_args sort =
        strake_share_sort_of(share, share->sorted, window->first, window->end - window->first);
    TRY(strake_sort(share->policy, &sort));
  }
  return STRAKE_OK;
}
