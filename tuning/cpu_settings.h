/* The settings in a CPU's rows. docs/cpu.md says what each does. */
#ifndef STRAKE_TUNING_CPU_SETTINGS_H
#define STRAKE_TUNING_CPU_SETTINGS_H

#include "tuning/row.h"

/* The places of the settings that every algorithm has. */
enum { STRAKE_CPU_THREAD_BYTES, STRAKE_CPU_TILE };

/* The place of any other. STRAKE_MAX_SETTINGS if the row's algorithm has none of that name. */
size_t strake_cpu_setting_place(const strake_row *row, const char *name);

/* Where the algorithm lacks the setting, it never streams or prefetches, and has no shares. */
typedef struct strake_cpu_thresholds {
  uint64_t stream;
  uint64_t prefetch;
  uint64_t tickets;
} strake_cpu_thresholds;

strake_cpu_thresholds strake_cpu_thresholds_of(const strake_row *row);

#endif
