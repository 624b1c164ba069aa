/* The system's C compiler: $STRAKE_CC, else cc. */
#ifndef STRAKE_HOST_TOOLCHAIN_H
#define STRAKE_HOST_TOOLCHAIN_H

#include <limits.h>

#include "backend/jit/jit.h"

/* A key's target is from targets.h. */
extern const strake_toolchain strake_host_toolchain;

/* UNAVAILABLE, saying what to install, if there is none. */
strake_status strake_find_compiler(char path[PATH_MAX]);

#endif
