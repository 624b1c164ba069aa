/* The calls that differ from a given one only in their addresses, sizes and values. */
#ifndef STRAKE_COMPILER_VARIANTS_H
#define STRAKE_COMPILER_VARIANTS_H

#include "backend/compiler/calls.h"
#include "backend/compiler/target.h"

/* Each leaves the kernels that they need in the target's requests. */
strake_status strake_plan_variants(strake_target *target, const strake_call *call);
strake_status strake_plan_fills(strake_target *target, size_t rank, size_t size);

#endif
