#include "tuning/tuner/arrays.h"

#include <stdlib.h>

#include "policy/arithmetic.h"
#include "policy/error.h"

enum { SMALLEST_ARRAY = 64 << 10, SEED_ITEMS = 16381, RANDOM_BYTES = 1 << 20 };

static strake_status allocate_arrays(strake_policy *policy, strake_arrays *arrays) {
  STRAKE_TRY(strake_alloc(policy, arrays->bytes, (void **)&arrays->in));
  STRAKE_TRY(strake_alloc(policy, arrays->bytes, (void **)&arrays->out));
  return strake_alloc(policy, arrays->bytes + STRAKE_NOTES_BYTES, (void **)&arrays->expected);
}

void strake_arrays_close(strake_policy *policy, strake_arrays *arrays) {
  strake_free(policy, arrays->in);
  strake_free(policy, arrays->out);
  strake_free(policy, arrays->expected);
  arrays->in = arrays->out = arrays->expected = NULL;
}

static strake_status repeat(strake_policy *policy, const void *sample, size_t bytes,
                            const strake_arrays *arrays) {
  size_t done = strake_min(bytes, arrays->bytes);
  STRAKE_TRY(strake_copy(policy, arrays->in, sample, done));
  for (; done < arrays->bytes; done *= 2)
    STRAKE_TRY(
        strake_copy(policy, arrays->in + done, arrays->in, strake_min(done, arrays->bytes - done)));
  return STRAKE_OK;
}

/* As doubles and as integers, these bits are harmless too. */
strake_status strake_arrays_repeat_floats(strake_policy *policy, const strake_arrays *arrays) {
  float *floats = malloc(SEED_ITEMS * sizeof *floats);
  if (!floats) return STRAKE_OUT_OF_MEMORY();
  uint32_t random = 1;
  for (size_t i = 0; i < SEED_ITEMS; i++) {
    random = random * 1664525 + 1013904223;
    floats[i] = 0.99F + (float)(random >> 8) * 0x1p-24F * 0.02F;
  }
  const strake_status status = repeat(policy, floats, SEED_ITEMS * sizeof *floats, arrays);
  free(floats);
  return status;
}

strake_status strake_arrays_randomise(strake_policy *policy, const strake_arrays *arrays) {
  uint64_t *words = malloc(RANDOM_BYTES), state = 0;
  if (!words) return STRAKE_OUT_OF_MEMORY();
  strake_status status = STRAKE_OK;
  for (size_t done = 0; done < arrays->bytes && status == STRAKE_OK; done += RANDOM_BYTES) {
    for (size_t i = 0; i < RANDOM_BYTES / sizeof *words; i++) {
      state = state * 6364136223846793005u + 1442695040888963407u;
      words[i] = state ^ state >> 32;
    }
    status = strake_copy(policy, arrays->in + done, words,
                         strake_min(RANDOM_BYTES, arrays->bytes - done));
  }
  free(words);
  return status;
}

strake_status strake_arrays_open(strake_policy *policy, size_t bytes, const void *sample,
                                 size_t sample_bytes, strake_arrays *arrays) {
  *arrays = (strake_arrays){.bytes = strake_max(bytes, SMALLEST_ARRAY)};
  strake_status status;
  while ((status = allocate_arrays(policy, arrays)) == STRAKE_ERROR_MEMORY &&
         arrays->bytes / 2 >= SMALLEST_ARRAY) {
    strake_arrays_close(policy, arrays);
    arrays->bytes /= 2;
  }
  if (status == STRAKE_OK)
    status = sample ? repeat(policy, sample, sample_bytes, arrays)
                    : strake_arrays_repeat_floats(policy, arrays);
  if (status != STRAKE_OK) strake_arrays_close(policy, arrays);
  return status;
}
