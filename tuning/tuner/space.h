/* The parts of a search: the bands measured, the candidates tried, and what it takes to win. */
#ifndef STRAKE_TUNER_SPACE_H
#define STRAKE_TUNER_SPACE_H

#include "tuning/row.h"

#define STRAKE_KIB(count) ((uint64_t)(count) << 10)
#define STRAKE_MIB(count) ((uint64_t)(count) << 20)

enum { STRAKE_MAX_BANDS = 10, STRAKE_MAX_CANDIDATES = 32, STRAKE_SEARCH_STEPS = 4 };

/* A range of a row, and the point in it that is measured. */
typedef struct strake_band {
  strake_range range;
  uint64_t measured;
} strake_band;

/* A row for each pair of bands. Each list ends at a band that measures 0. */
typedef struct strake_grid {
  strake_band items[STRAKE_MAX_BANDS];
  strake_band sizes[STRAKE_MAX_BANDS];
} strake_grid;

typedef struct strake_candidates {
  strake_row rows[STRAKE_MAX_CANDIDATES];
  size_t count;
} strake_candidates;

/* Adds the variations on `best` to try at this step of the search. */
typedef void strake_proposer(const strake_row *best, unsigned step, strake_candidates *candidates);

typedef struct strake_space {
  size_t array_bytes;
  bool evicts_cache; /* whether each timed run gets data that no earlier one touched */
  double margin;     /* the share by which a candidate must win */
} strake_space;

extern const strake_space strake_gpu_space, strake_cpu_space;

/* Adds the row, unless it is there already or its target cannot run it. */
void strake_propose(const strake_row *row, strake_candidates *candidates);

/* Adds `row` with each of `count` values in one setting. */
void strake_propose_values(const strake_row *row, size_t setting, const uint64_t *values,
                           size_t count, strake_candidates *candidates);

#define STRAKE_PROPOSE(row, setting, candidates, ...)                  \
  strake_propose_values(row, setting, (const uint64_t[]){__VA_ARGS__}, \
                        sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), candidates)

/* Whether the challenger's time earns it the holder's place. */
bool strake_beats(const strake_space *space, const strake_row *challenger,
                  double challenger_seconds, const strake_row *holder, double holder_seconds);

#endif
