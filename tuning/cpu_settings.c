#include "tuning/cpu_settings.h"

#include <string.h>

#include "tuning/algorithms.h"
#include "tuning/schemas.h"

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
    if (settings[i].name == strake_stream_from) thresholds.stream = row->settings[i];
    if (settings[i].name == strake_prefetch_from) thresholds.prefetch = row->settings[i];
    if (settings[i].name == strake_tickets_from) thresholds.tickets = row->settings[i];
  }
  return thresholds;
}
