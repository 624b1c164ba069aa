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
static const strake_grid rows = {
    .items = {{{1, UINT64_MAX}, 4}},
    .sizes = {{{0, KIB(1)}, 128}, {{KIB(1), KIB(64)}, KIB(4)}, {{KIB(64), UINT64_MAX}, KIB(512)}}};
/* A sort takes many times as long as the others on the same bytes. */
static const strake_grid sort = {
    .items = {{{1, 4}, 4}, {{5, 8}, 8}},
    .sizes = {
        {{0, KIB(128)}, KIB(64)}, {{KIB(128), MIB(8)}, MIB(1)}, {{MIB(8), UINT64_MAX}, MIB(32)}}};

static void propose_extremes(const strake_row *best, const char *threshold,
                             strake_candidates *candidates) {
  const size_t place = strake_cpu_setting_place(best, threshold);
  if (place < STRAKE_MAX_SETTINGS) STRAKE_PROPOSE(best, place, candidates, 0, NEVER);
}

/* A threshold is tried at its two extremes: the row's own size range then acts as the threshold. */
static void propose(const strake_row *best, unsigned step, strake_candidates *candidates) {
  if (step == 0) {
    STRAKE_PROPOSE(best, STRAKE_CPU_THREAD_BYTES, candidates, KIB(8), KIB(32), KIB(128), KIB(512),
                   MIB(2));
    propose_extremes(best, "tickets_from", candidates);
  } else if (step == 1 && best->algorithm == STRAKE_SORT) {
    STRAKE_PROPOSE(best, STRAKE_CPU_TILE, candidates, KIB(32), KIB(128), KIB(512), MIB(2));
  } else if (step == 1) {
    STRAKE_PROPOSE(best, STRAKE_CPU_TILE, candidates, KIB(8), KIB(16), KIB(32), KIB(64), KIB(128),
                   KIB(256));
  } else if (step == 2) {
    propose_extremes(best, "stream_from", candidates);
  } else {
    propose_extremes(best, "prefetch_from", candidates);
  }
}

const strake_space strake_cpu_space = {.grids = {[STRAKE_FILL] = &any_item,
                                                 [STRAKE_TRANSFORM] = &any_item,
                                                 [STRAKE_SCAN] = &scan,
                                                 [STRAKE_SCAN_ROWS] = &rows,
                                                 [STRAKE_SCAN_SEGMENTS] = &any_item,
                                                 [STRAKE_REDUCE] = &any_item,
                                                 [STRAKE_COPY_IF] = &any_item,
                                                 [STRAKE_SORT] = &sort},
                                       .array_bytes = MIB(256),
                                       .margin = 0.03,
                                       .propose = propose};
