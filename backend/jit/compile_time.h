/* Where a kernel gives up some speed, to compile in a few seconds. No choice here changes a result.
 */
#ifndef STRAKE_JIT_COMPILE_TIME_H
#define STRAKE_JIT_COMPILE_TIME_H

#include "backend/jit/binding.h"
#include "backend/jit/source/user_source.h"

/* For NVRTC. */
strake_struct_limits strake_looped_above(const strake_binding *binding,
                                         strake_declarations *declared);

/* For the host: whether the kernel should have few copies of its `op` or `less`. */
bool strake_has_heavy_operator(const strake_binding *binding, strake_declarations *declared);

#endif
