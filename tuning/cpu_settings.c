#include "tuning/cpu_settings.h"

/* stream_from is a percentage of the caches' size, so that one row suits many processors. */
static const strake_schema parallel_for = {
    .settings = {{"thread_bytes", STRAKE_SETTING_NUMBER, 1, UINT64_MAX, .if_absent = 32 << 10},
                 {"tile", STRAKE_SETTING_POWER_OF_TWO, 1, 16 << 20, .if_absent = 256 << 10},
                 {"stream_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = 100}}};

static const strake_schema scan = {
    .settings = {{"thread_bytes", STRAKE_SETTING_NUMBER, 1, UINT64_MAX, .if_absent = 32 << 10},
                 {"tile", STRAKE_SETTING_POWER_OF_TWO, 1 << 10, 1 << 20, .if_absent = 64 << 10},
                 {"stream_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = 100},
                 {"prefetch_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = 1 << 20}}};

const strake_schema *const strake_cpu_schemas[] = {[STRAKE_FILL] = &parallel_for,
                                                   [STRAKE_FILL_ROWS] = &parallel_for,
                                                   [STRAKE_TRANSFORM] = &parallel_for,
                                                   [STRAKE_SCAN] = &scan};
