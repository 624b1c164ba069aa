/* Where each algorithm's arguments have their sizes and views. */
#ifndef STRAKE_COMPILER_CALLS_H
#define STRAKE_COMPILER_CALLS_H

#include "policy/compiler.h"

#define STRAKE_LIST_ARGS(name) strake_##name##_args name;
typedef union strake_any_args {
  STRAKE_CALLS(STRAKE_LIST_ARGS)
} strake_any_args;

enum { STRAKE_MAX_CALL_SIZES = 4, STRAKE_MAX_CALL_VIEWS = 24 };

typedef struct strake_call {
  strake_call_kind kind;
  size_t size; /* as the caller gave it, since old sizes have old meanings */
  strake_any_args args;
} strake_call;

/* These point into a call. */
typedef struct strake_call_parts {
  const char *source;
  size_t size_count, view_count;
  size_t *sizes[STRAKE_MAX_CALL_SIZES];
  strake_view *views[STRAKE_MAX_CALL_VIEWS];
} strake_call_parts;

/* Lists each size that the call uses, and each view that it has. */
strake_call_parts strake_parts_of_call(strake_call *call);

strake_status strake_make_call(strake_policy *policy, strake_call_kind kind, const void *args,
                               size_t size);

/* The bytes in this release's arguments. */
size_t strake_args_size(strake_call_kind kind);

#endif
