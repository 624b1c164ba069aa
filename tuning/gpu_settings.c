#include "tuning/gpu_settings.h"

uint32_t strake_sm_best_load(uint32_t sm) {
  return sm >= 90 ? STRAKE_LOAD_BULK : sm >= 80 ? STRAKE_LOAD_ASYNC : STRAKE_LOAD_PLAIN;
}

static bool is_data_center_sm(uint32_t sm) { return sm == 80 || sm == 90 || sm / 10 == 10; }

uint32_t strake_sm_threads(uint32_t sm) {
  return is_data_center_sm(sm) ? 2048 : sm >= 80 ? 1536 : 1024;
}

uint32_t strake_sm_blocks(uint32_t sm) { return is_data_center_sm(sm) ? 32 : sm >= 89 ? 24 : 16; }

uint32_t strake_sm_shared_bytes(uint32_t sm) {
  return (sm == 80 || sm == 87 ? 163 : is_data_center_sm(sm) ? 227 : sm > 80 ? 99 : 64) * 1024;
}

/* A scalar 16-byte access needs PTX 8.3, from CUDA 12.3. Like CCCL, trust it only from sm_90. */
uint32_t strake_widest_word(uint32_t compiler, uint32_t sm) {
  return compiler >= 1203 && sm >= 90 ? 16 : 8;
}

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

static const strake_schema fill = {
    .settings = {{"use", STRAKE_SETTING_WORD, .if_absent = STRAKE_USE_MEMSET, .words = uses},
                 {"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 256},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 256, .if_absent = 32}}};

static const strake_schema transform = {
    .settings = {{"threads", STRAKE_SETTING_POWER_OF_TWO, 32, 1024, .if_absent = 256},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 256, .if_absent = 32}}};

static const strake_schema scan = {
    .settings = {{"warps", STRAKE_SETTING_POWER_OF_TWO, 1, 32, .if_absent = 4},
                 {"thread_bytes", STRAKE_SETTING_POWER_OF_TWO, 16, 512, .if_absent = 128},
                 {"blocks", STRAKE_SETTING_NUMBER, 1, 32, .if_absent = 1},
                 {"load", STRAKE_SETTING_WORD, .if_absent = STRAKE_LOAD_PLAIN, .words = loads},
                 {"word", STRAKE_SETTING_POWER_OF_TWO, 8, 16, .if_absent = 8},
                 {"window", STRAKE_SETTING_NUMBER, 0, 16, .if_absent = 0},
                 {"prefetch", STRAKE_SETTING_NUMBER, 0, 64 << 20, .if_absent = 0}},
    .obstacle = scan_obstacle};

const strake_schema *const strake_gpu_schemas[] = {
    [STRAKE_FILL] = &fill,   [STRAKE_FILL_ROWS] = &fill, [STRAKE_TRANSFORM] = &transform,
    [STRAKE_SCAN] = &scan,   [STRAKE_SCAN_ROWS] = &scan, [STRAKE_SCAN_SEGMENTS] = &scan,
    [STRAKE_REDUCE] = &scan, [STRAKE_COPY_IF] = &scan};
