/* The loops that are compiled into the library, once for each vector width. */
#ifndef STRAKE_CPU_LOOPS_H
#define STRAKE_CPU_LOOPS_H

#include <strake/backend.h>

#include "backend/cpu/vector/bin_loops.h"
#include "backend/cpu/vector/sort_loops.h"
#include "backend/host/differences.h"
#include "backend/host/heads.h"
#include "backend/jit/kernels/numeric.h"
#include "policy/key_codes.h"

/* Kernel files have no includes of their own, so these follow what they need. */
#include "backend/cpu/kernels/interface.h"
#include "backend/cpu/kernels/memory.h"

enum { STRAKE_CPU_BUILTIN_TYPES = STRAKE_BF16 + 1, STRAKE_CPU_OPERATORS = STRAKE_OP_XOR + 1 };

/* A value repeated to `period` bytes, at least a cache line, and then for one line more. */
typedef struct strake_cpu_pattern {
  const char *bytes;
  size_t period;
} strake_cpu_pattern;

/* `to` is `from`, with items of the same size, or does not overlap it. */
typedef void strake_cpu_conversion(void *to, const void *from, size_t count);

/* The index of the first of count > 0 items that gives their min, or their max. */
typedef size_t strake_cpu_extreme_loop(const void *items, size_t count);

enum { STRAKE_TOP_K_LANES = 32 };

typedef struct strake_cpu_top_k_loops {
  /* Lists which of count <= 65536 keys have codes of at most `cutoff`, and returns how many do. */
  size_t (*contenders)(const strake_key_codes *codes, const char *keys, size_t count,
                       uint64_t cutoff, uint16_t *list);
  /* A code that at least k of the keys do not exceed, where k <= STRAKE_TOP_K_LANES <= count. */
  uint64_t (*bound)(const strake_key_codes *codes, const char *keys, size_t count, size_t k);
} strake_cpu_top_k_loops;

/* A thread that has used `stream` calls strake_end_streaming before others may read. */
typedef struct strake_cpu_loops {
  const char *name;
  /* Starts `phase` bytes into the pattern. */
  void (*repeat)(char *to, size_t bytes, strake_cpu_pattern pattern, size_t phase, bool stream);
  void (*stream_copy)(char *to, const char *from, size_t bytes);
  /* [from][to]. A `from` without a full row has only the one entry, to the type that holds it
   * exactly and has one. */
  strake_cpu_conversion *convert[STRAKE_CPU_BUILTIN_TYPES][STRAKE_CPU_BUILTIN_TYPES];
  const strake_cpu_operator *operators[STRAKE_CPU_BUILTIN_TYPES][STRAKE_CPU_OPERATORS];
  /* The wide step up of a sum of doubles, for items that are floats. */
  void (*sum_floats_in_doubles)(const void *floats, size_t count, void *totals);
  size_t (*count_marks)(const uint8_t *marks, size_t count);
  /* Copies the items of `from` that have `mark` to the first items of `to`, which is apart. */
  void (*compress)(strake_view to, strake_view from, strake_cpu_marks marks, uint8_t mark);
  /* For accumulators of 4 and 8 bytes. */
  const strake_cpu_segment_loops *segment_loops[STRAKE_CPU_BUILTIN_TYPES][STRAKE_CPU_OPERATORS];
  strake_head_loop *mark_integer_heads; /* for one key, which is an ARRAY of integers */
  /* By accumulator, and then for min and max. */
  strake_cpu_extreme_loop *first_extreme[STRAKE_CPU_BUILTIN_TYPES][2];
  strake_cpu_top_k_loops top_k[4]; /* for keys of 1, 2, 4 and 8 bytes */
  strake_cpu_sort_loops sort;
  strake_cpu_bin_loops bins;
  const strake_difference_table *differences; /* of arrays */
} strake_cpu_loops;

extern const strake_cpu_loops strake_cpu_baseline_loops;
extern const strake_cpu_loops strake_cpu_avx2_loops;   /* with STRAKE_WIDE_LOOPS */
extern const strake_cpu_loops strake_cpu_avx512_loops; /* with STRAKE_WIDE_LOOPS */

/* For those of 1 and 2 bytes. They are scalar, so they are compiled for the baseline alone. */
extern const strake_cpu_segment_loops
    *const strake_cpu_narrow_segment_loops[STRAKE_CPU_BUILTIN_TYPES][STRAKE_CPU_OPERATORS];

/* The loops that the spec's `isa` names, or for NULL the best that the processor can run. */
strake_status strake_cpu_choose_loops(const char *isa, const strake_cpu_loops **loops);

/* The best for integer scans, given the best for all else. */
const strake_cpu_loops *strake_cpu_integer_scan_loops(const strake_cpu_loops *best);

#endif
