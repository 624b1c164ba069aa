/* Turns a compiler's log into an error about the user's own arguments. */
#ifndef STRAKE_JIT_DIAGNOSTICS_H
#define STRAKE_JIT_DIAGNOSTICS_H

#include "backend/jit/binding.h"

/* Sets the last error from a GCC, Clang or NVRTC log, which it edits. Returns COMPILE, or
 * INVALID where sound source lacks one of the functions. */
strake_status strake_report_compile_error(const strake_binding *binding, char *log);

#endif
