/* Tuning on this machine's own hardware. It never changes a result's bits. */
#ifndef STRAKE_TUNE_H
#define STRAKE_TUNE_H

#include <stddef.h>
#include <strake/policy.h>
#include <strake/status.h>
#include <strake/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One measured row. Grows only at the end. */
typedef struct strake_tuned_row {
  const char *text;      /* as it is in the file */
  double seconds_before; /* for one call: with the row that was in force, and with this one */
  double seconds_after;
  size_t candidates; /* that were timed */
  size_t rejected;   /* that failed to run, or gave other bits */
} strake_tuned_row;

/* Zero-initialised, and grows only at the end. */
typedef struct strake_tune_args {
  double budget_seconds; /* 0: 60. No new step starts after it. */
  /* Gains the measured rows, and keeps whatever else it holds. NULL: the file that policies load by
   * default, which is $STRAKE_TUNING, else the one in the user's config folder. */
  const char *file;
  const char *algorithm; /* only its rows, such as "scan"; NULL: all */
  size_t max_bytes;      /* in each of three arrays. 0: 1 GiB on a GPU, 256 MiB on a CPU */

  /* With `type` set, only its scan is tuned. `source` and `op` are as in strake_scan_args. */
  strake_type type;
  const char *source;
  const char *op;
  const void *sample; /* typical items on the host, repeated as input. NULL: floats near 1 */
  size_t sample_count;

  /* Optional, and called on the caller's thread. `done` rises from 0 to 1. */
  void (*progress)(void *context, double done);
  void (*report)(void *context, const strake_tuned_row *row); /* once the file is written */
  void *context;
} strake_tune_args;

/* Searches the settings of a cpu or cuda policy. Policies opened afterwards load the result. */
STRAKE_API strake_status strake_tune_sized(strake_policy *policy, const strake_tune_args *args,
                                           size_t size);

static inline strake_status strake_tune(strake_policy *policy, const strake_tune_args *args) {
  return strake_tune_sized(policy, args, sizeof *args);
}

#ifdef __cplusplus
}
#endif
#endif
