#include "tuning/tuner/order_workloads.h"

#include "policy/arithmetic.h"
#include "tuning/gpu_settings.h"

#define KIB STRAKE_KIB
#define MIB STRAKE_MIB

/* A search goes by its needles, which are half of what is measured, and must be in the band too. */
const strake_grid strake_gpu_order_grid = {.items = {{{3, 4}, 4}, {{5, 8}, 8}},
                                           .sizes = {{{0, MIB(1)}, KIB(256)},
                                                     {{MIB(1), MIB(16)}, MIB(8)},
                                                     {{MIB(16), MIB(128)}, MIB(64)},
                                                     {{MIB(128), UINT64_MAX}, MIB(1024)}}};
const strake_grid strake_cpu_order_grid = {
    .items = {{{1, UINT64_MAX}, 4}},
    .sizes = {
        {{0, KIB(128)}, KIB(64)}, {{KIB(128), MIB(8)}, MIB(2)}, {{MIB(8), UINT64_MAX}, MIB(64)}}};

/* The first of `search` and `lanes` is at `setting`. */
static void propose_searches(const strake_row *best, size_t setting,
                             strake_candidates *candidates) {
  STRAKE_PROPOSE(best, setting, candidates, STRAKE_SEARCH_IN_TILE);
  strake_row ahead = *best;
  ahead.settings[setting] = STRAKE_SEARCH_AHEAD;
  STRAKE_PROPOSE(&ahead, setting + 1, candidates, 1, 2, 4, 8, 32);
}

void strake_gpu_propose_merge(const strake_row *best, unsigned step,
                              strake_candidates *candidates) {
  const uint64_t item = strake_max(best->item.most, 4);
  strake_row row = *best;
  for (uint64_t warps = 4; warps <= 16 && step == 0; warps *= 2) {
    row.settings[STRAKE_GPU_MERGE_WARPS] = warps;
    row.settings[STRAKE_GPU_MERGE_BLOCKS] = 32 / warps;
    STRAKE_PROPOSE(&row, STRAKE_GPU_MERGE_THREAD_BYTES, candidates, 3 * item, 7 * item, 11 * item,
                   15 * item, 19 * item, 23 * item, 27 * item);
  }
  if (step == 1) propose_searches(best, STRAKE_GPU_MERGE_SEARCH, candidates);
  if (step == 2)
    STRAKE_PROPOSE(best, STRAKE_GPU_MERGE_LOAD, candidates, STRAKE_LOAD_PLAIN, STRAKE_LOAD_ASYNC,
                   STRAKE_LOAD_BULK);
  if (step != 3) return;
  const uint64_t blocks = best->settings[STRAKE_GPU_MERGE_BLOCKS];
  STRAKE_PROPOSE(best, STRAKE_GPU_MERGE_BLOCKS, candidates, (blocks + 1) / 2,
                 strake_min(blocks + blocks / 2, 32));
  if (best->algorithm == STRAKE_SET_OPERATION)
    STRAKE_PROPOSE(best, STRAKE_GPU_MERGE_WINDOW, candidates, 0, 1, 3);
}

void strake_gpu_propose_search(const strake_row *best, unsigned step,
                               strake_candidates *candidates) {
  strake_row row = *best;
  for (uint64_t threads = 128; threads <= 512 && step == 0; threads *= 2) {
    row.settings[STRAKE_GPU_TRANSFORM_THREADS] = threads;
    row.settings[STRAKE_GPU_SEARCH_BLOCKS] = 1024 / threads;
    row.settings[STRAKE_GPU_SEARCH_TABLE] = 64 * threads;
    STRAKE_PROPOSE(&row, STRAKE_GPU_TRANSFORM_THREAD_BYTES, candidates, 4, 8, 16, 32, 64);
  }
  const uint64_t table = best->settings[STRAKE_GPU_SEARCH_TABLE];
  if (step == 1) propose_searches(best, STRAKE_GPU_SEARCH_SEARCH, candidates);
  if (step == 2) STRAKE_PROPOSE(best, STRAKE_GPU_SEARCH_TOGETHER, candidates, 1, 2, 4, 8);
  if (step == 3)
    STRAKE_PROPOSE(best, STRAKE_GPU_SEARCH_TABLE, candidates, strake_max(table / 2, KIB(1)),
                   strake_min(2 * table, KIB(256)));
}

/* Keys rise by steps at random places, so the halves alternate unevenly. In a search the last
 * sixteenth of the needles are scattered, and take about as long as the rest. */
strake_status strake_prepare_sorted_halves(strake_policy *policy, const strake_workload *workload,
                                           strake_view in, size_t n) {
  static const char source[] =
      "uint64_t mix(uint64_t x) {"
      "  x *= 0x9E3779B97F4A7C15u;"
      "  return (x ^ x >> 29) * 0xBF58476D1CE4E5B9u >> 32;"
      "}"
      "uint64_t key(uint64_t i, uint64_t half, uint64_t in_order) {"
      "  const uint64_t k = i % half;"
      "  if (i % (2 * half) >= in_order) return mix(i) % half;"
      "  return k / 2 + (k % 2 > mix(i / 2) % 2) + 4 * (k / 8 + (k % 8 > mix(~(i / 8)) % 8));"
      "}";
  const uint64_t half = strake_max(workload->footprint / workload->item / 2, 1);
  const uint64_t in_order = 2 * half - (workload->algorithm == STRAKE_SEARCH ? half / 16 : 0);
  return strake_transform(
      policy, &(strake_transform_args){.n = n,
                                       .source = source,
                                       .fn = "key",
                                       .in = {strake_index(), strake_value(STRAKE_U64, &half),
                                              strake_value(STRAKE_U64, &in_order)},
                                       .out = {in}});
}

static strake_view second_half(strake_view in, size_t half) {
  return strake_array(in.type, (const char *)in.data + half * strake_type_size(in.type));
}

strake_status strake_run_merge(strake_policy *policy, const strake_workload *workload,
                               strake_view in, strake_view out) {
  const size_t half = workload->footprint / workload->item / 2;
  return strake_merge(
      policy, &(strake_merge_args){
                  .a_n = half,
                  .b_n = half,
                  .a_keys = in,
                  .b_keys = second_half(in, half),
                  .keys = out,
                  .keep = workload->algorithm == STRAKE_MERGE ? STRAKE_MERGE_ALL : STRAKE_UNION});
}

strake_status strake_run_search(strake_policy *policy, const strake_workload *workload,
                                strake_view in, strake_view out) {
  const size_t half = workload->footprint / workload->item / 2;
  return strake_search(policy, &(strake_search_args){.n = half,
                                                     .needles = second_half(in, half),
                                                     .sorted_n = half,
                                                     .sorted = in,
                                                     .lower = out});
}
