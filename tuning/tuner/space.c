#include "tuning/tuner/space.h"

#include <string.h>

#include "tuning/algorithms.h"
#include "tuning/gpu_settings.h"
#include "tuning/schemas.h"

const strake_space strake_gpu_space = {
    .array_bytes = STRAKE_MIB(1024), .evicts_cache = true, .margin = 0.005};
const strake_space strake_cpu_space = {.array_bytes = STRAKE_MIB(256), .margin = 0.03};

static bool same_settings(const strake_row *a, const strake_row *b) {
  return memcmp(a->settings, b->settings, sizeof a->settings) == 0;
}

void strake_propose(const strake_row *row, strake_candidates *candidates) {
  const strake_schema *schema = strake_row_schema(row);
  if (schema->obstacle && schema->obstacle(row)) return;
  for (size_t i = 0; i < candidates->count; i++)
    if (same_settings(row, &candidates->rows[i])) return;
  if (candidates->count < STRAKE_MAX_CANDIDATES) candidates->rows[candidates->count++] = *row;
}

void strake_propose_values(const strake_row *row, size_t setting, const uint64_t *values,
                           size_t count, strake_candidates *candidates) {
  strake_row varied = *row;
  for (size_t i = 0; i < count; i++) {
    varied.settings[setting] = values[i];
    strake_propose(&varied, candidates);
  }
}

static bool is_memset(const strake_row *row) {
  return strake_row_schema(row) == &strake_gpu_fill_schema && row->item.most <= 4 &&
         row->settings[STRAKE_GPU_FILL_USE] == STRAKE_USE_MEMSET;
}

/* A memset needs no compile, so a kernel must win by both 5% and half a microsecond. */
static bool kernel_is_worth_it(double kernel_seconds, double memset_seconds) {
  return kernel_seconds <= 0.95 * memset_seconds && kernel_seconds <= memset_seconds - 0.5e-6;
}

bool strake_beats(const strake_space *space, const strake_row *challenger,
                  double challenger_seconds, const strake_row *holder, double holder_seconds) {
  if (is_memset(holder))
    return !is_memset(challenger) && kernel_is_worth_it(challenger_seconds, holder_seconds);
  if (is_memset(challenger)) return !kernel_is_worth_it(holder_seconds, challenger_seconds);
  return challenger_seconds < (1 - space->margin) * holder_seconds;
}
