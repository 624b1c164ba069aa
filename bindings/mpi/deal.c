#include "deal.h"

#include "order.h"
#include "try.h"

enum { BINS = 1 << 14, SAMPLES = 256, MAX_BUCKETS = 2 * STRAKE_MOST_DEALING_RANKS + 1 };
enum { GROUP = 8, LINE_BYTES = 64 };

/* Bins are of even width between the sampled codes, and the outer two take all beyond. */
typedef struct binning {
  strake_coding coding;
  uint64_t least;
  unsigned shift;
} binning;

struct strake_deal {
  binning bins;
  uint64_t own_counts[BINS], counts[BINS];
  uint16_t bucket_of[BINS];
  uint64_t next[MAX_BUCKETS]; /* where each bucket's next item goes */
};

strake_status strake_deal_prepare(strake_share *share, strake_deal **deal) {
  return strake_scratch_take_host(&share->scratch, 1, sizeof **deal, deal);
}

static int64_t stride_of(strake_view view) { return strake_skip_items(view, 0).stride; }

static strake_status choose_bins(const strake_share *share, binning *bins) {
  const strake_coding coding = strake_coding_of(&share->sort);
  const uint64_t n = share->sort.n, sign = UINT64_C(1) << 63;
  int64_t greatest[] = {INT64_MIN, INT64_MIN}; /* of the codes and their inverses, less `sign` */
  for (uint64_t i = 0; i < SAMPLES && n; i++) {
    const uint64_t item = i + 1 < SAMPLES ? i * (n / SAMPLES) : n - 1;
    const int64_t code =
        (int64_t)(strake_code(coding, strake_skip_items(share->sort.keys, item).data) ^ sign);
    if (code > greatest[0]) greatest[0] = code;
    if (~code > greatest[1]) greatest[1] = ~code;
  }
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, greatest, 2, MPI_INT64_T, MPI_MAX, share->group->comm));
  *bins = (binning){coding, (uint64_t)~greatest[1] ^ sign, 0};
  const uint64_t width = ((uint64_t)greatest[0] ^ sign) - bins->least;
  while (width >> bins->shift >= BINS) bins->shift++;
  return STRAKE_OK;
}

/* The loops are compiled for each kind of key, and for the usual sizes of value. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED size_t bin_of(binning bins, const char *key) {
  const uint64_t code = strake_code(bins.coding, key), bin = (code - bins.least) >> bins.shift;
  if (__builtin_expect(code >= bins.least && bin < BINS, true)) return bin;
  return code < bins.least ? 0 : BINS - 1;
}

typedef struct column {
  const char *from;
  int64_t stride;
  char *to;
  size_t size;
} column;

/* A processor may hold a load back until it knows where earlier stores go, so a group's lookups all
 * come before its stores. */
SPECIALISED void count_group(strake_deal *deal, binning bins, column keys, int64_t first,
                             int count) {
  size_t found[GROUP];
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) found[k] = bin_of(bins, keys.from + (first + k) * keys.stride);
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) deal->own_counts[found[k]]++;
}

SPECIALISED void count_keys(strake_deal *deal, binning bins, column keys, int64_t n) {
  int64_t i = 0;
  for (; i + GROUP <= n; i += GROUP) count_group(deal, bins, keys, i, GROUP);
  for (; i < n; i++) count_group(deal, bins, keys, i, 1);
}

SPECIALISED void move_item(column items, int64_t i, uint64_t place) {
  if (!items.size) return;
  __builtin_prefetch(items.to + place * items.size + LINE_BYTES, 1);
  memcpy(items.to + place * items.size, items.from + i * items.stride, items.size);
}

SPECIALISED void move_group(strake_deal *deal, binning bins, column keys, column values,
                            int64_t first, int count) {
  uint64_t places[GROUP];
#pragma GCC unroll 8
  for (int k = 0; k < count; k++)
    places[k] = deal->bucket_of[bin_of(bins, keys.from + (first + k) * keys.stride)];
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) places[k] = deal->next[places[k]]++;
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) move_item(keys, first + k, places[k]);
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) move_item(values, first + k, places[k]);
}

SPECIALISED void move_items(strake_deal *deal, binning bins, column keys, column values,
                            size_t value_size, int64_t n) {
  values.size = value_size;
  int64_t i = 0;
  for (; i + GROUP <= n; i += GROUP) move_group(deal, bins, keys, values, i, GROUP);
  for (; i < n; i++) move_group(deal, bins, keys, values, i, 1);
}

SPECIALISED void pass_of_kind(const strake_share *share, strake_deal *deal,
                              const strake_view *given, size_t size, bool is_real) {
  binning bins = deal->bins;
  bins.coding.size = size;
  bins.coding.is_real = is_real;
  const int64_t n = (int64_t)share->sort.n;
  const column keys = {share->sort.keys.data, stride_of(share->sort.keys),
                       share->outgoing[STRAKE_KEYS], size};
  if (!given) {
    count_keys(deal, bins, keys, n);
    return;
  }
  const column values = {given->data, stride_of(*given), share->outgoing[STRAKE_VALUES],
                         strake_type_size(given->type)};
  switch (values.size) {
    case 0: move_items(deal, bins, keys, values, 0, n); break;
    case 4: move_items(deal, bins, keys, values, 4, n); break;
    case 8: move_items(deal, bins, keys, values, 8, n); break;
    default: move_items(deal, bins, keys, values, values.size, n); break;
  }
}

/* With no `values` it counts the keys, and otherwise moves the items. */
static void make_pass(const strake_share *share, strake_deal *deal, const strake_view *values) {
  const size_t size = deal->bins.coding.size;
  const bool is_real = deal->bins.coding.is_real;
  if (size == 1) pass_of_kind(share, deal, values, 1, false);
  if (size == 2) pass_of_kind(share, deal, values, 2, is_real);
  if (size == 4 && !is_real) pass_of_kind(share, deal, values, 4, false);
  if (size == 4 && is_real) pass_of_kind(share, deal, values, 4, true);
  if (size == 8 && !is_real) pass_of_kind(share, deal, values, 8, false);
  if (size == 8 && is_real) pass_of_kind(share, deal, values, 8, true);
}

/* A bin with a cut is a bucket, and so are all the bins between two such. */
static void choose_buckets(strake_share *share, strake_deal *deal) {
  const int ranks = share->group->ranks;
  uint64_t before = 0, own_before = 0;
  uint16_t bucket = 0;
  int rank = 1;
  deal->next[0] = 0;
  for (size_t bin = 0; bin < BINS; bin++) {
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
  TRY(choose_bins(share, &deal->bins));
  memset(deal->own_counts, 0, sizeof deal->own_counts);
  make_pass(share, deal, NULL);
  TRY(CALL_MPI(MPI_Allreduce, deal->own_counts, deal->counts, BINS, MPI_UINT64_T, MPI_SUM,
               share->group->comm));
  choose_buckets(share, deal);
  make_pass(share, deal, &values);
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
