#include "bins.h"

#include "try.h"

enum { BINS_PER_RANK = 256, SAMPLES = 256, AHEAD_BYTES = 4096 };

static uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline uint64_t without_gap(strake_bins bins, uint64_t code) {
  if (!bins.coding.is_real) return code;
  return lesser(code, bins.gap_start) + (greater(code, bins.gap_end) - bins.gap_end);
}

strake_status strake_choose_bins(const strake_share *share, strake_bins *bins) {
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
  *bins =
      (strake_bins){.coding = coding,
                    .gap_start = maxima[GAP_START],
                    .gap_end = ~maxima[INVERSE_OF_GAP_END],
                    .count = lesser((size_t)share->group->ranks * BINS_PER_RANK, STRAKE_MAX_BINS)};
  bins->least = without_gap(*bins, ~maxima[INVERSE_OF_LEAST]);
  const uint64_t width = without_gap(*bins, maxima[GREATEST]) - bins->least;
  while (width >> bins->shift >= bins->count) bins->shift++;
  return STRAKE_OK;
}

/* The loop is compiled for each kind of key, and for each width of vector. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void find_of_kind(strake_bins bins, strake_view keys, int n, uint16_t *restrict found,
                              size_t size, bool is_real) {
  bins.coding.size = size;
  bins.coding.is_real = is_real;
  bins.coding.low_bit = 0;
  const char *from = keys.data;
  char packed[STRAKE_BIN_BATCH * sizeof(uint64_t)];
  if (keys.stride == (int64_t)size) {
    for (size_t at = 0; at < n * size; at += STRAKE_LINE_BYTES)
      __builtin_prefetch(from + at + AHEAD_BYTES);
  } else {
    for (int i = 0; i < n; i++) memcpy(packed + i * size, from + i * keys.stride, size);
    from = packed;
  }
  for (int i = 0; i < n; i++) {
    const uint64_t code = without_gap(bins, strake_code(bins.coding, from + i * size));
    found[i] =
        (uint16_t)lesser((greater(code, bins.least) - bins.least) >> bins.shift, bins.count - 1);
  }
}

SPECIALISED void find(const strake_bins *bins, strake_view keys, int n, uint16_t *found) {
  const size_t size = bins->coding.size;
  const bool is_real = bins->coding.is_real;
  if (size == 1) find_of_kind(*bins, keys, n, found, 1, false);
  if (size == 2) find_of_kind(*bins, keys, n, found, 2, is_real);
  if (size == 4 && !is_real) find_of_kind(*bins, keys, n, found, 4, false);
  if (size == 4 && is_real) find_of_kind(*bins, keys, n, found, 4, true);
  if (size == 8 && !is_real) find_of_kind(*bins, keys, n, found, 8, false);
  if (size == 8 && is_real) find_of_kind(*bins, keys, n, found, 8, true);
}

#ifdef __x86_64__
#define FOR(features) __attribute__((target(features)))

FOR("avx512bw,avx512vl")
static void find_by_avx512(const strake_bins *bins, strake_view keys, int n, uint16_t *found) {
  find(bins, keys, n, found);
}

FOR("avx2")
static void find_by_avx2(const strake_bins *bins, strake_view keys, int n, uint16_t *found) {
  find(bins, keys, n, found);
}
#endif

int strake_find_bins(const strake_share *share, const strake_bins *bins, size_t first,
                     uint16_t found[STRAKE_BIN_BATCH]) {
  const strake_view keys = strake_skip_items(share->sort.keys, first);
  const int n = (int)lesser(share->sort.n - first, STRAKE_BIN_BATCH);
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    find_by_avx512(bins, keys, n, found);
  else if (__builtin_cpu_supports("avx2"))
    find_by_avx2(bins, keys, n, found);
  else
#endif
    find(bins, keys, n, found);
  return n;
}
