/* Views of part of an array, and whole-array indices. */
#ifndef STRAKE_MPI_VIEWS_H
#define STRAKE_MPI_VIEWS_H

#include <strake/strake.h>

/* Views that are not in memory stay as they are. */
static inline strake_view strake_skip_items(strake_view view, uint64_t items) {
  if (view.kind == STRAKE_VIEW_ARRAY) view.stride = (int64_t)strake_type_size(view.type);
  if (items && (view.kind == STRAKE_VIEW_ARRAY || view.kind == STRAKE_VIEW_STRIDED))
    view.data = (char *)view.data + (int64_t)items * view.stride;
  return view;
}

/* out[i] = first + i. It stands in for strake_index(), which counts from 0 in each call. */
static inline strake_status strake_write_indices(strake_policy *policy, strake_view out, size_t n,
                                                 uint64_t first) {
  const uint64_t one = 1;
  return strake_scan(policy, &(strake_scan_args){.n = n,
                                                 .exclusive = true,
                                                 .in = {strake_value(STRAKE_U64, &one)},
                                                 .init = strake_value(STRAKE_U64, &first),
                                                 .out = out,
                                                 .accumulator = STRAKE_U64});
}

static inline bool strake_is_integer_type(strake_type type) {
  return type >= STRAKE_I8 && type <= STRAKE_U64;
}

#endif
