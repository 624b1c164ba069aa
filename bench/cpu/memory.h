// Host memory, and how fast all the cores together can move it.
#pragma once

#include "harness/race.h"

namespace bench::cpu {

// Release with free(). Throws Skipped if there is no room.
void *allocate_pages(size_t bytes);

void threaded_memset(void *to, int byte, size_t bytes);
void threaded_memcpy(void *to, const void *from, size_t bytes);

Limit memcpy_limit(void *to, const void *from, size_t bytes);
Limit memset_limit(void *to, size_t bytes);

}  // namespace bench::cpu
