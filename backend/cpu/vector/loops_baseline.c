/* For any processor of the architecture: SSE2 on x86-64, Neon on 64-bit Arm. */
#define VECTOR_BYTES 16
#define LOOPS strake_cpu_baseline_loops
#if defined(__x86_64__)
#define LOOPS_NAME "sse2"
#else
#define LOOPS_NAME "portable"
#endif
#include "backend/cpu/vector/table.h"
