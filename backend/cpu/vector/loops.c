#include "backend/cpu/vector/loops.h"

#include <string.h>

#include "policy/arithmetic.h"
#include "policy/error.h"

typedef struct choice {
  const char *name;
  const strake_cpu_loops *loops; /* NULL if the processor cannot run them */
} choice;

#if defined(STRAKE_WIDE_LOOPS)
static bool has_avx512(void) {
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#endif

strake_status strake_cpu_choose_loops(const char *isa, const strake_cpu_loops **loops) {
#if defined(STRAKE_WIDE_LOOPS)
  __builtin_cpu_init(); /* in case a constructor is the caller */
  const choice choices[] = {
      {"avx512", has_avx512() ? &strake_cpu_avx512_loops : NULL},
      {"avx2", __builtin_cpu_supports("avx2") ? &strake_cpu_avx2_loops : NULL},
      {"sse2", &strake_cpu_baseline_loops}};
#else
  const strake_cpu_loops *baseline = &strake_cpu_baseline_loops;
  const choice choices[] = {
      {baseline->name, baseline}, {"avx512", NULL}, {"avx2", NULL}, {"sse2", NULL}};
#endif
  for (size_t i = 0; i < STRAKE_COUNT_OF(choices); i++) {
    *loops = choices[i].loops;
    if (isa ? strcmp(isa, choices[i].name) != 0 : !*loops) continue;
    return *loops ? STRAKE_OK
                  : STRAKE_UNSUPPORTED("spec: isa=%s: this processor or build lacks it", isa);
  }
  return STRAKE_INVALID("spec: isa=%.80s is not sse2, avx2 or avx512", isa);
}

const strake_cpu_loops *strake_cpu_integer_scan_loops(const strake_cpu_loops *best) {
#if defined(STRAKE_WIDE_LOOPS)
  /* The first Zen runs a 32-byte vector as two halves, and is slow to slide items between them. */
  if (__builtin_cpu_is("znver1")) return &strake_cpu_baseline_loops;
#endif
  return best;
}
