/* Turns a compiler's log into an error about the user's own arguments. */
#ifndef STRAKE_JIT_DIAGNOSTICS_H
#define STRAKE_JIT_DIAGNOSTICS_H

#include "backend/jit/binding.h"
#include "backend/jit/source/user_source.h"

/* INVALID if the source does not so much as mention one of the functions. */
strake_status strake_check_mentions(const strake_binding *binding,
                                    const strake_user_source *source);

/* Sets the last error from a GCC, Clang or NVRTC log, which it edits. Returns COMPILE, or
 * INVALID where sound source lacks one of the functions. The source may have no expansion yet. */
strake_status strake_report_compile_error(const strake_binding *binding,
                                          const strake_user_source *source, char *log);

#endif
