/* The processors that host kernels can be compiled for. */
#ifndef STRAKE_HOST_TARGETS_H
#define STRAKE_HOST_TARGETS_H

#include "backend/jit/jit.h"

/* In a key: what $STRAKE_HOST_TARGET names, else this processor. */
enum { STRAKE_OWN_TARGET = 0 };
enum { STRAKE_MAX_TARGET_OPTIONS = 2 };

#define STRAKE_HOST_TARGET_NAMES "x86-64, x86-64-v2, x86-64-v3, x86-64-v4, armv8-a and power8"

bool strake_host_target_named(const char *name, uint32_t *target);

/* INVALID if $STRAKE_HOST_TARGET names none. */
strake_status strake_check_own_target(void);

/* The compiler's options for it, ending with NULL. */
const char *const *strake_host_target_options(uint32_t target);

/* Those options, and what they mean here: machines may share a home folder. */
void strake_describe_host_target(uint32_t target, FILE *description);

/* For a toolchain. */
size_t strake_list_host_stand_ins(const strake_kernel_key *key,
                                  uint32_t list[STRAKE_MAX_STAND_INS]);

#endif
