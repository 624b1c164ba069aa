/* The settings in a CPU's rows. docs/cpu.md says what each does. */
#ifndef STRAKE_TUNING_CPU_SETTINGS_H
#define STRAKE_TUNING_CPU_SETTINGS_H

#include "tuning/row.h"

/* Places in a row's settings, the same for every algorithm. Only a scan has the last. */
enum { STRAKE_CPU_THREAD_BYTES, STRAKE_CPU_TILE, STRAKE_CPU_STREAM_FROM, STRAKE_CPU_PREFETCH_FROM };

#endif
