#include "tuning/tuner/cpu_proposals.h"

#include "tuning/cpu_settings.h"

#define KIB STRAKE_KIB
#define MIB STRAKE_MIB
#define NEVER (MIB(1024) << 10)

static void propose_extremes(const strake_row *best, const char *threshold,
                             strake_candidates *candidates) {
  const size_t place = strake_cpu_setting_place(best, threshold);
  if (place < STRAKE_MAX_SETTINGS) STRAKE_PROPOSE(best, place, candidates, 0, NEVER);
}

/* A threshold is tried at its two extremes: the row's own size range then acts as the threshold. */
void strake_cpu_propose(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (step == 0) {
    STRAKE_PROPOSE(best, STRAKE_CPU_THREAD_BYTES, candidates, KIB(8), KIB(32), KIB(128), KIB(512),
                   MIB(2));
    propose_extremes(best, "tickets_from", candidates);
  } else if (step == 1) {
    STRAKE_PROPOSE(best, STRAKE_CPU_TILE, candidates, KIB(8), KIB(16), KIB(32), KIB(64), KIB(128),
                   KIB(256));
  } else if (step == 2) {
    propose_extremes(best, "stream_from", candidates);
  } else {
    propose_extremes(best, "prefetch_from", candidates);
  }
}

void strake_cpu_propose_sort(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (step == 1)
    STRAKE_PROPOSE(best, STRAKE_CPU_TILE, candidates, KIB(32), KIB(128), KIB(512), MIB(2));
  else
    strake_cpu_propose(best, step, candidates);
}
