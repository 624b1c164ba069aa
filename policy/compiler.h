/* The policy of strake_policy_compiler takes whole calls, since it makes each one many times. Its
 * functions here are defined in backend/compiler. */
#ifndef STRAKE_POLICY_COMPILER_H
#define STRAKE_POLICY_COMPILER_H

#include <strake/backend.h>

#define STRAKE_CALLS(X) \
  X(transform)          \
  X(scan)               \
  X(reduce)             \
  X(reduce_by_key)      \
  X(find)               \
  X(copy_if)            \
  X(unique)             \
  X(partition)          \
  X(sort) X(sort_columns) X(top_k) X(merge) X(search) X(adjacent_difference) X(histogram)

#define STRAKE_LIST_CALL(name) STRAKE_CALL_##name,
typedef enum strake_call_kind { STRAKE_CALLS(STRAKE_LIST_CALL) STRAKE_CALL_KINDS } strake_call_kind;

extern const strake_backend strake_compiler_backend;

strake_status strake_compile_call(strake_policy *policy, strake_call_kind kind, const void *args,
                                  size_t size);

/* For items of that size, with gaps in up to `rank` dimensions. */
strake_status strake_compile_fill(strake_policy *policy, size_t rank, size_t size);

static inline bool strake_is_compiler(const strake_policy *policy) {
  return policy && policy->backend == &strake_compiler_backend;
}

/* Starts the function strake_<name>_sized. */
#define STRAKE_DIVERT_TO_COMPILER(name, policy, args, size)               \
  do {                                                                    \
    if (strake_is_compiler(policy))                                       \
      return strake_compile_call(policy, STRAKE_CALL_##name, args, size); \
  } while (0)

#endif
