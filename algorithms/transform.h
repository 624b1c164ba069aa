/* A transform's checks, which copy_if shares. */
#ifndef STRAKE_ALGORITHMS_TRANSFORM_H
#define STRAKE_ALGORITHMS_TRANSFORM_H

#include "algorithms/arguments.h"

/* Checks, normalises and counts the views of a job whose outputs have `output_items` items each. */
strake_status strake_check_transform_views(strake_transform_job *job, size_t output_items,
                                           strake_value_store *values);

/* Has a plain copy keep every bit, which a trip through float would not do for a NaN. */
void strake_copy_storage_types_as_bits(strake_transform_job *job);

#endif
