/* A gather of a range of items, for seq and cpu. */
#ifndef STRAKE_HOST_GATHER_H
#define STRAKE_HOST_GATHER_H

#include <strake/backend.h>

void strake_gather_range(const strake_gather_job *job, size_t first, size_t count);

#endif
