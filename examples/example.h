/* What the examples share. They run on the GPU if there is one; STRAKE_POLICY overrides. */
#ifndef STRAKE_EXAMPLES_EXAMPLE_H
#define STRAKE_EXAMPLES_EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>
#include <strake/strake.h>

static inline void require(bool holds, const char *complaint) {
  if (holds) return;
  fprintf(stderr, "%s\n", complaint);
  exit(1);
}

static inline void check(strake_status status) {
  require(status == STRAKE_OK, strake_last_error());
}

static inline strake_policy *open_policy(void) {
  strake_policy *policy;
  check(strake_policy_open(NULL, &policy));
  return policy;
}

static inline void *allocate(strake_policy *policy, size_t bytes) {
  void *memory;
  check(strake_alloc(policy, bytes, &memory));
  return memory;
}

static inline void *upload(strake_policy *policy, const void *from, size_t bytes) {
  void *memory = allocate(policy, bytes);
  check(strake_copy(policy, memory, from, bytes));
  return memory;
}

/* Copies the memory to the host, and frees it. */
static inline void take_back(strake_policy *policy, void *to, void *memory, size_t bytes) {
  check(strake_copy(policy, to, memory, bytes));
  check(strake_free(policy, memory));
}

/* In [0, 1), and the same on each run. */
static inline float random_fraction(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (float)(state >> 40) * 0x1p-24F;
}

#endif
