/* Helpers around strake_fail. */
#ifndef STRAKE_POLICY_ERROR_H
#define STRAKE_POLICY_ERROR_H

#include <strake/backend.h>

/* Returns from the calling function if `call` fails. */
#define STRAKE_TRY(call)                    \
  do {                                      \
    const strake_status tried_ = (call);    \
    if (tried_ != STRAKE_OK) return tried_; \
  } while (0)

/* A macro, so that analysers see that the result is `status`. */
#define STRAKE_FAIL(status, ...) (strake_fail(status, __VA_ARGS__), (strake_status)(status))
#define STRAKE_INVALID(...) STRAKE_FAIL(STRAKE_ERROR_INVALID, __VA_ARGS__)
#define STRAKE_UNSUPPORTED(...) STRAKE_FAIL(STRAKE_ERROR_UNSUPPORTED, __VA_ARGS__)
#define STRAKE_UNAVAILABLE(...) STRAKE_FAIL(STRAKE_ERROR_UNAVAILABLE, __VA_ARGS__)
#define STRAKE_OUT_OF_MEMORY() STRAKE_FAIL(STRAKE_ERROR_MEMORY, "out of host memory")

#endif
