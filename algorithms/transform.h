/* A transform's checks, which copy_if shares. */
#ifndef STRAKE_ALGORITHMS_TRANSFORM_H
#define STRAKE_ALGORITHMS_TRANSFORM_H

#include "algorithms/arguments.h"

/* Checks and normalises a job whose outputs have `output_items` items each, and counts its views.
 * With `only_tests`, the job may have neither `fn` nor an output. */
strake_status strake_check_transform(strake_transform_job *job, size_t output_items,
                                     bool only_tests, strake_value_store *values);

/* Has a plain copy keep every bit, which a trip through float would not do for a NaN. */
void strake_copy_storage_types_as_bits(strake_transform_job *job);

#endif
