/* A few random calls queued back to back, and then the check of every result. */
#ifndef STRAKE_TESTS_SOAK_BATCH_H
#define STRAKE_TESTS_SOAK_BATCH_H

#include <strake/strake.h>

enum {
  BATCH_CALLS = 4,
  MAX_ITEMS = 70000,
  INPUT_ITEMS = 2 * MAX_ITEMS,
  OUTPUT_ITEMS = BATCH_CALLS * (2 * MAX_ITEMS + 1)
};

/* Each array is in the policy's memory, and has a copy on the host. */
typedef struct arrays {
  uint32_t *in, *host_in;
  uint32_t *keys, *host_keys;
  uint32_t *out, *host_out;
} arrays;

uint32_t next_random(uint64_t *state);

/* These end the program if a call fails or a result is wrong. */
void require(strake_status status);
void run_batch(strake_policy *policy, const arrays *data, uint64_t *random, bool is_checked);

#endif
