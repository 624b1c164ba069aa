/* cmake/cpu.cmake enables the instructions for this file alone. */
#if defined(STRAKE_WIDE_LOOPS)
#define VECTOR_BYTES 64
#define LOOPS strake_cpu_avx512_loops
#define LOOPS_NAME "avx512"
#include "backend/cpu/vector/table.h"
#endif
