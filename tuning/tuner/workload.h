/* The calls that the tuner times, and the arrays that they run on. */
#ifndef STRAKE_TUNER_WORKLOAD_H
#define STRAKE_TUNER_WORKLOAD_H

#include <strake/strake.h>

#include "tuning/row.h"

enum { STRAKE_NOTES_BYTES = 1024 };

typedef struct strake_arrays {
  char *in;
  char *out;
  char *expected; /* followed by STRAKE_NOTES_BYTES for comparisons to use */
  size_t bytes;   /* of each */
} strake_arrays;

typedef struct strake_workload {
  strake_algorithm algorithm;
  size_t item;
  size_t size;      /* as in a row */
  size_t footprint; /* bytes of each array */
  strake_type type;
  const char *source;
  const char *op;
} strake_workload;

/* Halves `bytes` until the arrays fit, and repeats the sample, or floats near 1, through `in`. */
strake_status strake_arrays_open(strake_policy *policy, size_t bytes, const void *sample,
                                 size_t sample_bytes, strake_arrays *arrays);
void strake_arrays_close(strake_policy *policy, strake_arrays *arrays);

/* Completes a workload whose algorithm, item and size are set, shrinking it to fit `array_bytes`.
 * A scan with no type gets a typical one. */
strake_status strake_workload_complete(size_t array_bytes, strake_workload *workload);

/* The same calls and kernels, on at most `bytes`. */
strake_workload strake_workload_shrunk(strake_workload workload, size_t bytes);

strake_status strake_workload_run(strake_policy *policy, const strake_workload *workload,
                                  const char *input, char *output);

#endif
