/* Working memory that a policy keeps between calls, so that a warm call does not allocate. */
#ifndef STRAKE_CPU_SCRATCH_H
#define STRAKE_CPU_SCRATCH_H

#include <stddef.h>

typedef struct strake_cpu_scratch strake_cpu_scratch;

strake_cpu_scratch *strake_cpu_scratch_create(void);
void strake_cpu_scratch_destroy(strake_cpu_scratch *scratch); /* NULL is fine */

/* Uninitialised and aligned for any type, or NULL. Calls that overlap each get their own. */
char *strake_cpu_borrow(strake_cpu_scratch *scratch, size_t bytes);
void strake_cpu_give_back(strake_cpu_scratch *scratch, void *memory);

#endif
