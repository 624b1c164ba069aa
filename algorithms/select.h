/* What copy_if, unique and partition share: each is a select. */
#ifndef STRAKE_ALGORITHMS_SELECT_H
#define STRAKE_ALGORITHMS_SELECT_H

#include "algorithms/arguments.h"

/* How many items each output has room for, from a call's three arguments. */
size_t strake_capacity_of(size_t n, size_t capacity, bool has_capacity);

/* For checked inputs: that `when` could be in the source, or else that the last is a flag. */
strake_status strake_check_when(const strake_transform_job *items);

/* For checked inputs: checks `out`, `rest` and the limit of a call that only moves items, and drops
 * the columns that are not wanted. */
strake_status strake_check_columns(const strake_policy *policy, strake_select_job *job);

/* For a job that is otherwise checked: the outputs' size, and the count. */
strake_status strake_check_select_results(strake_select_job *job);

/* Runs a checked job. With `appends_rest` it sets `rest` to temporaries. */
strake_status strake_run_select(strake_policy *policy, strake_select_job *job);

#endif
