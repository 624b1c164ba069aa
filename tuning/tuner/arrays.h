/* The arrays that the tuner's calls run on. */
#ifndef STRAKE_TUNER_ARRAYS_H
#define STRAKE_TUNER_ARRAYS_H

#include <strake/strake.h>

enum { STRAKE_NOTES_BYTES = 1024 };

typedef struct strake_arrays {
  char *in;
  char *out;
  char *expected; /* followed by STRAKE_NOTES_BYTES for comparisons to use */
  size_t bytes;   /* of each */
} strake_arrays;

/* Halves `bytes` until the arrays fit, and repeats the sample, or floats near 1, through `in`. */
strake_status strake_arrays_open(strake_policy *policy, size_t bytes, const void *sample,
                                 size_t sample_bytes, strake_arrays *arrays);
void strake_arrays_close(strake_policy *policy, strake_arrays *arrays);

/* These fill `in` again: with floats near 1, or with random bits that never repeat. */
strake_status strake_arrays_repeat_floats(strake_policy *policy, const strake_arrays *arrays);
strake_status strake_arrays_randomise(strake_policy *policy, const strake_arrays *arrays);

#endif
