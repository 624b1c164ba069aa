#include "deal.h"

#include "order.h"
#include "try.h"

enum { BINS = 1 << 14, SAMPLES = 256, MAX_BUCKETS = 2 * STRAKE_MOST_DEALING_RANKS + 1 };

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
  const uint64_t code = strake_code(bins.coding, key);
  const uint64_t bin = ((code > bins.least ? code : bins.least) - bins.least) >> bins.shift;
  return bin < BINS ? bin : BINS - 1;
}

SPECIALISED void count_keys(const strake_share *share, strake_deal *deal, binning bins) {
  const char *keys = share->sort.keys.data;
  const int64_t stride = stride_of(share->sort.keys), n = (int64_t)share->sort.n;
  for (int64_t i = 0; i < n; i++) deal->own_counts[bin_of(bins, keys + i * stride)]++;
}

SPECIALISED void move_items(const strake_share *share, strake_deal *deal, binning bins,
                            strake_view values, size_t value_size) {
  const char *keys = share->sort.keys.data;
  char *to_keys = share->outgoing[STRAKE_KEYS], *to_values = share->outgoing[STRAKE_VALUES];
  const int64_t key_stride = stride_of(share->sort.keys), value_stride = stride_of(values);
  const int64_t n = (int64_t)share->sort.n;
  for (int64_t i = 0; i < n; i++) {
    const char *key = keys + i * key_stride;
    const uint64_t to = deal->next[deal->bucket_of[bin_of(bins, key)]]++;
    memcpy(to_keys + to * bins.coding.size, key, bins.coding.size);
    if (value_size)
      memcpy(to_values + to * value_size, (const char *)values.data + i * value_stride, value_size);
  }
}

SPECIALISED void pass_of_kind(const strake_share *share, strake_deal *deal,
                              const strake_view *values, size_t size, bool is_real) {
  binning bins = deal->bins;
  bins.coding.size = size;
  bins.coding.is_real = is_real;
  const size_t value_size = values ? strake_type_size(values->type) : 0;
  if (!values)
    count_keys(share, deal, bins);
  else if (value_size == 0)
    move_items(share, deal, bins, *values, 0);
  else if (value_size == 4)
    move_items(share, deal, bins, *values, 4);
  else if (value_size == 8)
    move_items(share, deal, bins, *values, 8);
  else
    move_items(share, deal, bins, *values, value_size);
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
