#ifndef STRAKE_MPI_TRY_H
#define STRAKE_MPI_TRY_H

#include <strake/backend.h>

/* Returns from the calling function if `call` fails. */
#define TRY(call)                           \
  do {                                      \
    const strake_status tried_ = (call);    \
    if (tried_ != STRAKE_OK) return tried_; \
  } while (0)

/* A macro, so that analysers see that the result is `status`. */
#define FAIL(status, ...) (strake_fail(status, __VA_ARGS__), (strake_status)(status))

#define OUT_OF_HOST_MEMORY() FAIL(STRAKE_ERROR_MEMORY, "out of host memory")

/* The library cuts longer messages. */
enum { MESSAGE_CAPACITY = 4096 };

#endif
