/* cmake/cpu.cmake enables the instructions for this file alone. */
#if defined(STRAKE_WIDE_LOOPS)
#define VECTOR_BYTES 32
#define LOOPS strake_cpu_avx2_loops
#define LOOPS_NAME "avx2"
#include "backend/cpu/vector/table.h"
#endif
