/* A tuning row: the calls it covers, and the settings they run with. docs/tuning.md has the
 * format. */
#ifndef STRAKE_TUNING_ROW_H
#define STRAKE_TUNING_ROW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STRAKE_MAX_SETTINGS = 10, STRAKE_ROW_TEXT_SIZE = 128 };

/* Any other target is an SM: 90 for sm_90. */
enum { STRAKE_TARGET_CPU = 1, STRAKE_TARGET_ANY_GPU = 2 };

/* Each has an entry in algorithms.c and in tuner/workloads.c. */
typedef enum strake_algorithm {
  STRAKE_FILL,
  STRAKE_FILL_ROWS,
  STRAKE_TRANSFORM,
  STRAKE_SCAN,
  STRAKE_SCAN_ROWS,
  STRAKE_SCAN_SEGMENTS,
  STRAKE_REDUCE,
  STRAKE_COPY_IF,
  STRAKE_SORT,
  STRAKE_ADJACENT_DIFFERENCE,
  STRAKE_UNIQUE,
  STRAKE_PARTITION,
  STRAKE_REDUCE_BY_KEY,
  STRAKE_FIND,
  STRAKE_HISTOGRAM,
  STRAKE_TRANSFORM_SEGMENTS,
  STRAKE_SORT_SEGMENTS,
  STRAKE_TOP_K,
  STRAKE_MERGE,
  STRAKE_SET_OPERATION,
  STRAKE_SEARCH,
  STRAKE_REDUCE_SEGMENTS,
  STRAKE_ALGORITHM_COUNT
} strake_algorithm;

/* Both ends are included. */
typedef struct strake_range {
  uint64_t least;
  uint64_t most;
} strake_range;

typedef struct strake_row {
  uint32_t target;
  strake_algorithm algorithm;
  strake_range item;                      /* bytes */
  strake_range size;                      /* bytes */
  char type[STRAKE_ROW_TEXT_SIZE];        /* empty: any */
  char op[STRAKE_ROW_TEXT_SIZE];          /* empty: any */
  uint64_t settings[STRAKE_MAX_SETTINGS]; /* in the order of the schema */
  char measured_on[STRAKE_ROW_TEXT_SIZE]; /* empty: unmeasured */
  const char *file;
  unsigned line;
} strake_row;

typedef enum strake_setting_kind {
  STRAKE_SETTING_NUMBER,
  STRAKE_SETTING_POWER_OF_TWO,
  STRAKE_SETTING_WORD /* stored as its place in `words` */
} strake_setting_kind;

typedef struct strake_setting {
  const char *name;
  strake_setting_kind kind;
  uint64_t least;
  uint64_t most;
  uint64_t if_absent;
  const char *const *words; /* ending with NULL */
} strake_setting;

/* What one algorithm's rows may set on one kind of target. Saved files name settings, so a
 * released setting keeps its name, its range and its meaning. New settings go at the end. */
typedef struct strake_schema {
  strake_setting settings[STRAKE_MAX_SETTINGS];
  /* Optional: why the row's target cannot run it, or NULL if it can. */
  const char *(*obstacle)(const strake_row *row);
} strake_schema;

#endif
