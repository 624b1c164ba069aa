#include "tuning/schemas.h"

#include "tuning/gpu_settings.h"

static const char *scan_obstacle(const strake_row *row) {
  const uint64_t *settings = row->settings;
  const uint64_t threads = 32 * settings[STRAKE_GPU_SCAN_WARPS];
  if (settings[STRAKE_GPU_SCAN_LOAD] > strake_sm_best_load(row->target))
    return "load: async needs sm_80 or later, and bulk needs sm_90 or later";
  if (settings[STRAKE_GPU_SCAN_WORD] > strake_widest_word(UINT32_MAX, row->target))
    return "word: 16 needs sm_90 or later";
  if (threads * settings[STRAKE_GPU_SCAN_THREAD_BYTES] >= strake_sm_shared_bytes(row->target))
    return "a tile, 32 x warps x thread_bytes, does not fit in the target's shared memory";
  if (settings[STRAKE_GPU_SCAN_BLOCKS] > strake_sm_blocks(row->target) ||
      settings[STRAKE_GPU_SCAN_BLOCKS] * threads > strake_sm_threads(row->target))
    return "blocks: one SM of the target cannot hold that many blocks of that many warps";
  if (settings[STRAKE_GPU_SCAN_BLOCKS] * threads * settings[STRAKE_GPU_SCAN_THREAD_BYTES] >
      strake_sm_shared_bytes(row->target))
    return "blocks: that many tiles do not fit in the target's shared memory";
  return NULL;
}

static const char *const uses[] = {"memset", "kernel", NULL};
static const char *const loads[] = {"plain", "async", "bulk", NULL};

const strake_schema strake_gpu_fill_schema = {
    .settings = {{"use", STRAKE_SETTING_WORD, .if_absent = STRAKE_USE_MEMSET, .words = uses},
                 {"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 256},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 256, .if_absent = 32}}};

const strake_schema strake_gpu_transform_schema = {
    .settings = {{"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 256},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 256, .if_absent = 32}}};

static const char *const searches[] = {"in_tile", "ahead", NULL};

const strake_schema strake_gpu_transform_segments_schema = {
    .settings = {
        {"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 256},
        {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 128, .if_absent = 32},
        {"search", STRAKE_SETTING_WORD, .if_absent = STRAKE_SEARCH_IN_TILE, .words = searches}}};

const strake_schema strake_gpu_scan_schema = {
    .settings = {{"warps", STRAKE_SETTING_POWER_OF_TWO, 1, 32, .if_absent = 4},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 512, .if_absent = 128},
                 {"blocks", STRAKE_SETTING_NUMBER, 1, 32, .if_absent = 1},
                 {"load", STRAKE_SETTING_WORD, .if_absent = STRAKE_LOAD_PLAIN, .words = loads},
                 {"word", STRAKE_SETTING_POWER_OF_TWO, 8, 16, .if_absent = 8},
                 {"window", STRAKE_SETTING_NUMBER, 0, 16, .if_absent = 0},
                 {"prefetch", STRAKE_SETTING_NUMBER, 0, 64 << 20, .if_absent = 0}},
    .obstacle = scan_obstacle};

static const char *const rankings[] = {"ballots", "atomics", NULL};
static const char *const switches[] = {"off", "on", NULL};

const strake_schema strake_gpu_sort_schema = {
    .settings = {
        {"thread_bytes", STRAKE_SETTING_NUMBER, 4, 512, .if_absent = 256},
        {"one_block", STRAKE_SETTING_NUMBER, 0, 8192, .if_absent = 4096},
        {"ranks", STRAKE_SETTING_WORD, .if_absent = STRAKE_RANK_BY_ATOMICS, .words = rankings},
        {"shortcuts", STRAKE_SETTING_WORD, .if_absent = 1, .words = switches},
        {"prefetch", STRAKE_SETTING_WORD, .if_absent = 0, .words = switches}}};

const strake_schema strake_gpu_merge_schema = {
    .settings = {
        {"warps", STRAKE_SETTING_POWER_OF_TWO, 2, 32, .if_absent = 8},
        {"thread_bytes", STRAKE_SETTING_NUMBER, 4, 512, .if_absent = 92},
        {"blocks", STRAKE_SETTING_NUMBER, 1, 32, .if_absent = 2},
        {"load", STRAKE_SETTING_WORD, .if_absent = STRAKE_LOAD_ASYNC, .words = loads},
        {"search", STRAKE_SETTING_WORD, .if_absent = STRAKE_SEARCH_AHEAD, .words = searches},
        {"lanes", STRAKE_SETTING_POWER_OF_TWO, 1, 32, .if_absent = 1},
        {"prefetch", STRAKE_SETTING_WORD, .if_absent = 1, .words = switches},
        {"window", STRAKE_SETTING_NUMBER, 0, 16, .if_absent = 3}}};

const strake_schema strake_gpu_search_schema = {
    .settings = {
        {"threads", STRAKE_SETTING_POWER_OF_TWO, 64, 1024, .if_absent = 256},
        {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 4, 128, .if_absent = 32},
        {"blocks", STRAKE_SETTING_NUMBER, 1, 32, .if_absent = 4},
        {"table", STRAKE_SETTING_NUMBER, 1 << 10, 256 << 10, .if_absent = 16 << 10},
        {"together", STRAKE_SETTING_POWER_OF_TWO, 1, 16, .if_absent = 2},
        {"search", STRAKE_SETTING_WORD, .if_absent = STRAKE_SEARCH_AHEAD, .words = searches},
        {"lanes", STRAKE_SETTING_POWER_OF_TWO, 1, 32, .if_absent = 1},
        {"samples_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = 32 << 20}}};

const strake_schema strake_gpu_sort_segments_schema = {
    .settings = {{"threads", STRAKE_SETTING_POWER_OF_TWO, 64, 1024, .if_absent = 256},
                 {"items", STRAKE_SETTING_NUMBER, 3, 31, .if_absent = 17},
                 {"blocks", STRAKE_SETTING_NUMBER, 1, 16, .if_absent = 4},
                 {"ways", STRAKE_SETTING_POWER_OF_TWO, 2, 8, .if_absent = 4},
                 {"prefetch", STRAKE_SETTING_WORD, .if_absent = 0, .words = switches}}};

static const char *resident_obstacle(const strake_row *row) {
  const uint64_t threads = row->settings[STRAKE_GPU_TRANSFORM_THREADS];
  return row->settings[STRAKE_GPU_HISTOGRAM_BLOCKS] * threads > strake_sm_threads(row->target)
             ? "blocks: one SM of the target cannot hold that many blocks of that many threads"
             : NULL;
}

const strake_schema strake_gpu_histogram_schema = {
    .settings = {{"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 1024},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 256, .if_absent = 64},
                 {"blocks", STRAKE_SETTING_NUMBER, 1, 16, .if_absent = 1},
                 {"table", STRAKE_SETTING_NUMBER, 0, 256 << 10, .if_absent = 40 << 10},
                 {"one_block", STRAKE_SETTING_NUMBER, 0, 1 << 20, .if_absent = 16 << 10}},
    .obstacle = resident_obstacle};

const strake_schema strake_gpu_top_k_schema = {
    .settings = {{"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 512},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 128, .if_absent = 64},
                 {"blocks", STRAKE_SETTING_NUMBER, 1, 16, .if_absent = 2},
                 {"candidates", STRAKE_SETTING_POWER_OF_TWO, 64, 4096, .if_absent = 1024},
                 {"part", STRAKE_SETTING_NUMBER, 1, 1 << 30, .if_absent = 32 << 10},
                 {"prefetch", STRAKE_SETTING_NUMBER, 0, 8, .if_absent = 0}},
    .obstacle = resident_obstacle};

const char strake_stream_from[] = "stream_from", strake_prefetch_from[] = "prefetch_from",
           strake_tickets_from[] = "tickets_from";

#define THREAD_BYTES \
  { "thread_bytes", STRAKE_SETTING_NUMBER, 1, UINT64_MAX, .if_absent = 32 << 10 }
#define TILE(least, most, absent) \
  { "tile", STRAKE_SETTING_POWER_OF_TWO, least, most, .if_absent = (absent) }
#define LOOP_TILE TILE(1, 16 << 20, 256 << 10)
#define PASS_TILE(absent) TILE(1 << 10, 1 << 20, absent)
#define THRESHOLD(name, absent) \
  { name, STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = (absent) }
/* These two are percentages of the caches' size, so that one row suits many processors. */
#define STREAM_FROM THRESHOLD(strake_stream_from, 100)
#define TICKETS_FROM THRESHOLD(strake_tickets_from, 100)

const strake_schema strake_cpu_fill_schema = {.settings = {THREAD_BYTES, LOOP_TILE, STREAM_FROM}};
const strake_schema strake_cpu_transform_schema = {
    .settings = {THREAD_BYTES, LOOP_TILE, STREAM_FROM,
                 THRESHOLD(strake_prefetch_from, (uint64_t)1 << 40)}};
const strake_schema strake_cpu_scan_schema = {
    .settings = {THREAD_BYTES, PASS_TILE(64 << 10), STREAM_FROM,
                 THRESHOLD(strake_prefetch_from, 1 << 20), TICKETS_FROM}};
const strake_schema strake_cpu_scan_segments_schema = {
    .settings = {THREAD_BYTES, PASS_TILE(32 << 10), STREAM_FROM, TICKETS_FROM}};
const strake_schema strake_cpu_reduce_schema = {
    .settings = {THREAD_BYTES, PASS_TILE(64 << 10), TICKETS_FROM}};
const strake_schema strake_cpu_merge_schema = {
    .settings = {THREAD_BYTES, PASS_TILE(128 << 10), STREAM_FROM}};
const strake_schema strake_cpu_find_schema = {.settings = {THREAD_BYTES, PASS_TILE(64 << 10)}};
const strake_schema strake_cpu_sort_schema = {.settings = {THREAD_BYTES, LOOP_TILE}};
const strake_schema strake_cpu_histogram_schema = {.settings = {THREAD_BYTES, LOOP_TILE}};
