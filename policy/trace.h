/* NVTX ranges, in the domain "strake", which show each call in NVIDIA's profilers. */
#ifndef STRAKE_POLICY_TRACE_H
#define STRAKE_POLICY_TRACE_H

#include <stdbool.h>

/* False, having done nothing, if no profiler is attached. */
bool strake_trace_begin(const char *name);
void strake_trace_end(void);

static inline void strake_trace_leave(const bool *has_begun) {
  if (*has_begun) strake_trace_end();
}

/* A range from here to the end of the block. */
#define STRAKE_TRACE(name) \
  const bool traced_ __attribute__((cleanup(strake_trace_leave), unused)) = strake_trace_begin(name)

#endif
