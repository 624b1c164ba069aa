/* Counting calls, and failing one of them. */
#include "calls.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAMES = 128 };

stand_in_setup stand_in = {.has_driver = true,
                           .has_nvrtc = true,
                           .has_memory_pools = true,
                           .driver_version = 13000,
                           .nvrtc_version = 13000,
                           .nvrtc_newest_sm = 120,
                           .sm = 90};

static struct {
  const char *_Atomic name;
  atomic_long count;
} calls[MAX_NAMES];

static struct {
  atomic_long countdown; /* the call that takes it from 1 to 0 fails */
  outcome how;
  const char *name;
} faults[STAND_IN_NVRTC + 1];

void demand(bool holds, const char *function, const char *rule) {
  if (holds) return;
  fprintf(stderr, "stand-in: %s: %s\n", function, rule);
  abort();
}

outcome note_call(stand_in_part part, const char *name) {
  demand(part != STAND_IN_DRIVER || !stand_in.forbids_calls, name, "the driver may not be called");
  for (size_t i = 0; i < MAX_NAMES; i++) {
    const char *held = NULL;
    if (!atomic_compare_exchange_strong(&calls[i].name, &held, name) && held != name) continue;
    calls[i].count++;
    break;
  }
  if (faults[part].countdown-- != 1) return WORKS;
  faults[part].name = name;
  return faults[part].how;
}

CUresult driver_result(const char *name) {
  static const CUresult results[] = {CUDA_SUCCESS, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_UNKNOWN};
  return results[note_call(STAND_IN_DRIVER, name)];
}

void stand_in_fail(stand_in_part part, long skipped, bool for_memory) {
  faults[part].how = for_memory ? LACKS_MEMORY : BREAKS;
  faults[part].countdown = skipped + 1;
}

const char *stand_in_stop_failing(void) {
  const char *name = NULL;
  for (size_t part = 0; part <= STAND_IN_NVRTC; part++) {
    if (faults[part].name) name = faults[part].name;
    faults[part].name = NULL;
    faults[part].countdown = 0;
  }
  return name;
}

long stand_in_calls(const char *text) {
  long count = 0;
  for (size_t i = 0; i < MAX_NAMES && calls[i].name; i++)
    if (strstr(calls[i].name, text)) count += calls[i].count;
  return count;
}
