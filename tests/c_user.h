/* Calls written in C, as a user would write them. */
#ifndef STRAKE_TESTS_C_USER_H
#define STRAKE_TESTS_C_USER_H

#include <strake/strake.h>

#ifdef __cplusplus
extern "C" {
#endif

strake_status c_saxpy(strake_policy *policy, size_t n, float a, const float *x, float *y);

strake_status c_row_offsets(strake_policy *policy, size_t rows, const int32_t *lengths,
                            int64_t *offsets, int64_t *entries);

/* Composes `n` copies of x -> 3x + 1 in `maps`, which has room for two u32 each. Applies the result
 * to 2, and does the same with the host's compiled copy of the shared source. */
strake_status c_compose(strake_policy *policy, size_t n, void *maps, uint32_t *by_policy,
                        uint32_t *by_host);

#ifdef __cplusplus
}
#endif
#endif
