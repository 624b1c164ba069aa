#include "tuning/cpu_settings.h"

#include <string.h>

static const char stream_from[] = "stream_from", prefetch_from[] = "prefetch_from",
                  tickets_from[] = "tickets_from";

#define THREAD_BYTES \
  { "thread_bytes", STRAKE_SETTING_NUMBER, 1, UINT64_MAX, .if_absent = 32 << 10 }
#define TILE(least, most, absent) \
  { "tile", STRAKE_SETTING_POWER_OF_TWO, least, most, .if_absent = (absent) }
#define LOOP_TILE TILE(1, 16 << 20, 256 << 10)
#define PASS_TILE(absent) TILE(1 << 10, 1 << 20, absent)
#define THRESHOLD(name, absent) \
  { name, STRAKE_SETTING_NUMBER, 0, UINT64_MAX, .if_absent = (absent) }
/* These two are percentages of the caches' size, so that one row suits many processors. */
#define STREAM_FROM THRESHOLD(stream_from, 100)
#define TICKETS_FROM THRESHOLD(tickets_from, 100)

static const strake_schema fill = {.settings = {THREAD_BYTES, LOOP_TILE, STREAM_FROM}};
static const strake_schema transform = {.settings = {THREAD_BYTES, LOOP_TILE, STREAM_FROM,
                                                     THRESHOLD(prefetch_from, (uint64_t)1 << 40)}};
static const strake_schema scan = {.settings = {THREAD_BYTES, PASS_TILE(64 << 10), STREAM_FROM,
                                                THRESHOLD(prefetch_from, 1 << 20), TICKETS_FROM}};
static const strake_schema scan_segments = {
    .settings = {THREAD_BYTES, PASS_TILE(32 << 10), STREAM_FROM, TICKETS_FROM}};
static const strake_schema reduce_or_copy_if = {
    .settings = {THREAD_BYTES, PASS_TILE(64 << 10), TICKETS_FROM}};
static const strake_schema sort = {.settings = {THREAD_BYTES, LOOP_TILE}};

const strake_schema *const strake_cpu_schemas[] = {[STRAKE_FILL] = &fill,
                                                   [STRAKE_FILL_ROWS] = &fill,
                                                   [STRAKE_TRANSFORM] = &transform,
                                                   [STRAKE_SCAN] = &scan,
                                                   [STRAKE_SCAN_ROWS] = &scan,
                                                   [STRAKE_SCAN_SEGMENTS] = &scan_segments,
                                                   [STRAKE_REDUCE] = &reduce_or_copy_if,
                                                   [STRAKE_COPY_IF] = &reduce_or_copy_if,
                                                   [STRAKE_SORT] = &sort};

size_t strake_cpu_setting_place(const strake_row *row, const char *name) {
  const strake_setting *settings = strake_row_schema(row)->settings;
  for (size_t i = 0; i < STRAKE_MAX_SETTINGS && settings[i].name; i++)
    if (strcmp(settings[i].name, name) == 0) return i;
  return STRAKE_MAX_SETTINGS;
}

/* Every call asks, so this compares the names' addresses. */
strake_cpu_thresholds strake_cpu_thresholds_of(const strake_row *row) {
  const strake_setting *settings = strake_row_schema(row)->settings;
  strake_cpu_thresholds thresholds = {.stream = UINT64_MAX, .prefetch = UINT64_MAX, .tickets = 0};
  for (size_t i = 0; i < STRAKE_MAX_SETTINGS && settings[i].name; i++) {
    if (settings[i].name == stream_from) thresholds.stream = row->settings[i];
    if (settings[i].name == prefetch_from) thresholds.prefetch = row->settings[i];
    if (settings[i].name == tickets_from) thresholds.tickets = row->settings[i];
  }
  return thresholds;
}
