#include "tuning/cpu_settings.h"

#define KIB(count) ((uint64_t)(count) << 10)
#define MIB(count) ((uint64_t)(count) << 20)

static const strake_schema parallel_for = {
    .settings = {{"thread_bytes", STRAKE_SETTING_NUMBER, 1, UINT64_MAX, .if_absent = KIB(32)},
                 {"tile", STRAKE_SETTING_POWER_OF_TWO, 1, MIB(16), .if_absent = KIB(64)},
                 {"stream_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = MIB(32)}}};

static const strake_schema scan = {
    .settings = {{"thread_bytes", STRAKE_SETTING_NUMBER, 1, UINT64_MAX, .if_absent = KIB(64)},
                 {"tile", STRAKE_SETTING_POWER_OF_TWO, KIB(1), MIB(1), .if_absent = KIB(32)},
                 {"stream_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = MIB(32)},
                 {"prefetch_from", STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = MIB(2)}}};

const strake_schema *const strake_cpu_schemas[] = {[STRAKE_FILL] = &parallel_for,
                                                   [STRAKE_FILL_ROWS] = &parallel_for,
                                                   [STRAKE_TRANSFORM] = &parallel_for,
                                                   [STRAKE_SCAN] = &scan};
