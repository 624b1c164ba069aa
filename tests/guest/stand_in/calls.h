/* What the parts of the stand-in share. */
#ifndef STRAKE_TESTS_STAND_IN_CALLS_H
#define STRAKE_TESTS_STAND_IN_CALLS_H

#include "stand_in.h"

typedef enum outcome { WORKS, LACKS_MEMORY, BREAKS } outcome;

/* Counts the call, and says how it is to go. */
outcome note_call(stand_in_part part, const char *name);

void demand(bool holds, const char *function, const char *rule);
#define DEMAND(condition, rule) demand(condition, __func__, rule)

CUresult driver_result(const char *name);

/* Starts a driver function. One that undoes something calls driver_result instead, and takes effect
 * even if it fails, as when it reports an earlier launch's error. */
#define MAY_FAIL()                                   \
  do {                                               \
    const CUresult result = driver_result(__func__); \
    if (result != CUDA_SUCCESS) return result;       \
  } while (0)

/* Demands what the driver does of a call that queues work, waits, or allocates and frees. */
void check_queues(const char *function, CUstream stream);
void check_waits(const char *function, CUstream stream);
void check_allocates(const char *function);
bool is_captured(CUstream stream);

/* The heap itself, which neither counts nor fails. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);
// NOLINTEND(bugprone-reserved-identifier)

#endif
