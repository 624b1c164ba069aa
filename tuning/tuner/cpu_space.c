#include "tuning/cpu_settings.h"
#include "tuning/tuner/space.h"

#define KIB STRAKE_KIB
#define MIB STRAKE_MIB
#define NEVER (MIB(1024) << 10)

#define SIZES                                                                             \
  {                                                                                       \
    {{0, KIB(128)}, KIB(64)}, {{KIB(128), MIB(1)}, KIB(400)}, {{MIB(1), MIB(8)}, MIB(4)}, \
        {{MIB(8), MIB(64)}, MIB(24)}, {                                                   \
      {MIB(64), UINT64_MAX}, MIB(256)                                                     \
    }                                                                                     \
  }

static const strake_grid any_item = {.items = {{{1, UINT64_MAX}, 4}}, .sizes = SIZES};
static const strake_grid scan = {.items = {{{1, 4}, 4}, {{5, 8}, 8}, {{9, 16}, 16}},
                                 .sizes = SIZES};

/* A threshold is tried at its two extremes: the row's own size range then acts as the threshold. */
static void propose(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (step == 0) {
    STRAKE_PROPOSE(best, STRAKE_CPU_THREAD_BYTES, candidates, KIB(8), KIB(32), KIB(128), KIB(512),
                   MIB(2));
  } else if (step == 1) {
    STRAKE_PROPOSE(best, STRAKE_CPU_TILE, candidates, KIB(8), KIB(16), KIB(32), KIB(64), KIB(128),
                   KIB(256));
  } else if (step == 2) {
    STRAKE_PROPOSE(best, STRAKE_CPU_STREAM_FROM, candidates, 0, NEVER);
  } else if (best->algorithm == STRAKE_SCAN) {
    STRAKE_PROPOSE(best, STRAKE_CPU_PREFETCH_FROM, candidates, 0, NEVER);
  }
}

const strake_space strake_cpu_space = {
    .grids = {[STRAKE_FILL] = &any_item, [STRAKE_TRANSFORM] = &any_item, [STRAKE_SCAN] = &scan},
    .array_bytes = MIB(256),
    .margin = 0.03,
    .propose = propose};
