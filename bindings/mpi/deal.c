#include "deal.h"

#include "order.h"
#include "try.h"

/* Few bins keep the counts in the first-level cache. */
enum { BINS_PER_RANK = 256, MAX_BINS = 1 << 14, SAMPLES = 256 };
enum { MAX_BUCKETS = 2 * STRAKE_MOST_DEALING_RANKS + 1, BATCH = 512, GROUP = 8, LINE_BYTES = 64 };

/* Bins are of even width between the sampled codes, and the outer two take all beyond. Most codes
 * of reals are of magnitudes below any in the sample, so that gap is closed first. */
typedef struct binning {
  strake_coding coding;
  uint64_t least, gap_start, gap_end;
  unsigned shift;
  size_t count;
} binning;

struct strake_deal {
  binning bins;
  uint64_t own_counts[MAX_BINS], counts[MAX_BINS];
  uint16_t bucket_of[MAX_BINS];
  uint64_t next[MAX_BUCKETS]; /* where each bucket's next item goes */
};

strake_status strake_deal_prepare(strake_share *share, strake_deal **deal) {
  return strake_scratch_take_host(&share->scratch, 1, sizeof **deal, deal);
}

static int64_t stride_of(strake_view view) { return strake_skip_items(view, 0).stride; }

static uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline uint64_t without_gap(binning bins, uint64_t code) {
  if (!bins.coding.is_real) return code;
  return lesser(code, bins.gap_start) + (greater(code, bins.gap_end) - bins.gap_end);
}

static strake_status choose_bins(const strake_share *share, binning *bins) {
  strake_coding coding = strake_coding_of(&share->sort);
  /* A bit range is in the same order where it lies, which saves a shift for each key. */
  coding.mask <<= coding.low_bit;
  coding.flip <<= coding.low_bit;
  coding.low_bit = 0;
  const uint64_t n = share->sort.n, sign = UINT64_C(1) << 63, middle = coding.mask / 2;
  enum { GREATEST, INVERSE_OF_LEAST, GAP_START, INVERSE_OF_GAP_END, MAXIMA };
  uint64_t maxima[MAXIMA] = {[INVERSE_OF_GAP_END] = ~coding.mask};
  for (uint64_t i = 0; i < SAMPLES && n; i++) {
    const uint64_t item = i + 1 < SAMPLES ? i * (n / SAMPLES) : n - 1;
    const uint64_t code = strake_code(coding, strake_skip_items(share->sort.keys, item).data);
    maxima[GREATEST] = greater(maxima[GREATEST], code);
    maxima[INVERSE_OF_LEAST] = greater(maxima[INVERSE_OF_LEAST], ~code);
    if (code < middle) maxima[GAP_START] = greater(maxima[GAP_START], code);
    if (code > middle + 1) maxima[INVERSE_OF_GAP_END] = greater(maxima[INVERSE_OF_GAP_END], ~code);
  }
  for (int k = 0; k < MAXIMA; k++) maxima[k] ^= sign; /* to compare them as signed */
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, maxima, MAXIMA, MPI_INT64_T, MPI_MAX,
               share->group->comm));
  for (int k = 0; k < MAXIMA; k++) maxima[k] ^= sign;
  *bins = (binning){.coding = coding,
                    .gap_start = maxima[GAP_START],
                    .gap_end = ~maxima[INVERSE_OF_GAP_END],
                    .count = lesser((size_t)share->group->ranks * BINS_PER_RANK, MAX_BINS)};
  bins->least = without_gap(*bins, ~maxima[INVERSE_OF_LEAST]);
  const uint64_t width = without_gap(*bins, maxima[GREATEST]) - bins->least;
  while (width >> bins->shift >= bins->count) bins->shift++;
  return STRAKE_OK;
}

/* The loops are compiled for each kind of key, and for the usual sizes of value. */
#define SPECIALISED static inline __attribute__((always_inline))

/* With no branch, so that its loop can use vectors. */
SPECIALISED uint16_t bin_of(binning bins, const char *key) {
  const uint64_t code = without_gap(bins, strake_code(bins.coding, key));
  return (uint16_t)lesser((greater(code, bins.least) - bins.least) >> bins.shift, bins.count - 1);
}

typedef struct column {
  const char *from;
  int64_t stride;
  char *to;
  size_t size;
} column;

static column column_of(const strake_share *share, size_t j, strake_view view) {
  return (column){view.data, stride_of(view), share->outgoing[j], strake_type_size(view.type)};
}

/* Each item's bin waits for the move where the keys will later arrive. */
static uint16_t *item_bins(const strake_share *share) {
  return (uint16_t *)share->incoming[STRAKE_KEYS];
}

SPECIALISED void count_keys_of(const strake_share *share, strake_deal *deal, size_t size,
                               bool is_real) {
  binning bins = deal->bins;
  bins.coding.size = size;
  bins.coding.is_real = is_real;
  bins.coding.low_bit = 0;
  const column keys = column_of(share, STRAKE_KEYS, share->sort.keys);
  uint16_t *restrict found = item_bins(share);
  const int64_t n = (int64_t)share->sort.n, bytes = (int64_t)size;
  for (int64_t first = 0; first < n; first += BATCH) {
    const int64_t end = n - first < BATCH ? n : first + BATCH;
    if (keys.stride == bytes) {
      for (int64_t at = end * bytes; at < (end + BATCH) * bytes; at += LINE_BYTES)
        __builtin_prefetch(keys.from + at);
      for (int64_t i = first; i < end; i++) found[i] = bin_of(bins, keys.from + i * bytes);
    } else {
#pragma GCC unroll 4
      for (int64_t i = first; i < end; i++) found[i] = bin_of(bins, keys.from + i * keys.stride);
    }
#pragma GCC unroll 4
    for (int64_t i = first; i < end; i++) deal->own_counts[found[i]]++;
  }
}

SPECIALISED void count_any_keys(const strake_share *share, strake_deal *deal) {
  const size_t size = deal->bins.coding.size;
  const bool is_real = deal->bins.coding.is_real;
  memset(deal->own_counts, 0, deal->bins.count * sizeof *deal->own_counts);
  if (size == 1) count_keys_of(share, deal, 1, false);
  if (size == 2) count_keys_of(share, deal, 2, is_real);
  if (size == 4 && !is_real) count_keys_of(share, deal, 4, false);
  if (size == 4 && is_real) count_keys_of(share, deal, 4, true);
  if (size == 8 && !is_real) count_keys_of(share, deal, 8, false);
  if (size == 8 && is_real) count_keys_of(share, deal, 8, true);
}

#ifdef __x86_64__
__attribute__((target("avx512bw,avx512vl"))) static void count_by_avx512(const strake_share *share,
                                                                         strake_deal *deal) {
  count_any_keys(share, deal);
}

__attribute__((target("avx2"))) static void count_by_avx2(const strake_share *share,
                                                          strake_deal *deal) {
  count_any_keys(share, deal);
}
#endif

static void count_keys(const strake_share *share, strake_deal *deal) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    count_by_avx512(share, deal);
  else if (__builtin_cpu_supports("avx2"))
    count_by_avx2(share, deal);
  else
#endif
    count_any_keys(share, deal);
}

SPECIALISED void move_item(column items, int64_t i, uint64_t place) {
  if (!items.size) return;
  __builtin_prefetch(items.to + place * items.size + LINE_BYTES, 1);
  memcpy(items.to + place * items.size, items.from + i * items.stride, items.size);
}

/* A processor may hold a load back until it knows where earlier stores go, so a group's lookups all
 * come before its stores. */
SPECIALISED void move_group(strake_deal *deal, const uint16_t *bins, column keys, column values,
                            int64_t first, int count) {
  uint64_t places[GROUP];
  __builtin_prefetch(keys.from + (first + BATCH) * keys.stride);
#pragma GCC unroll 8
  for (int k = 0; k < count; k++) places[k] = deal->bucket_of[bins[first + k]];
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
  const uint16_t *bins = item_bins(share);
  const int64_t n = (int64_t)share->sort.n;
  int64_t i = 0;
  for (; i + GROUP <= n; i += GROUP) move_group(deal, bins, keys, values, i, GROUP);
  for (; i < n; i++) move_group(deal, bins, keys, values, i, 1);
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
  TRY(choose_bins(share, &deal->bins));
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
