/* Fills runs of bytes with a pattern. Work is dealt out in slots: the aligned 16 bytes of memory
 * that a run touches.
 *   RANK           dimensions of runs; 0 for one run
 *   GRAIN          every run starts and ends on a multiple of this many bytes
 *   PATTERN_WORDS  4: every slot gets the same bytes. More: the pattern, then its start again. */
constexpr bool SLOTS_ARE_ALIKE = PATTERN_WORDS == 4;
/* A lone run's slots start on a boundary, so that each warp writes whole lines. */
constexpr uintptr_t SLOT_ORIGIN = RANK ? 16 : 512;

struct Divisor {
  uint64_t value;
  uint64_t reciprocal; /* UINT64_MAX / value */

  /* Leaves the quotient in `x`. */
  DEVICE uint64_t take_remainder(uint64_t &x) const {
    const uint64_t estimate = __umul64hi(x, reciprocal), rest = x - estimate * value;
    x = estimate + (rest >= value);
    return rest >= value ? rest - value : rest;
  }
};

struct Runs {
  char *first;
  int64_t bytes;
  uint64_t slots;
  Divisor slots_per_run;
  Divisor period;
  struct {
    Divisor extent;
    uint64_t stride;
  } dimension[RANK ? RANK : 1];
};

struct Fill {
  const Runs &runs;
  const uint32_t *pattern;

  struct Slot {
    char *address;
    int64_t offset; /* from the start of its run, so perhaps negative */
    Vector bytes;
  };

  DEVICE Slot load(uint64_t index) const {
    char *run = runs.first;
    const uint64_t slot = RANK ? runs.slots_per_run.take_remainder(index) : index;
#pragma unroll
    for (int d = 0; d < RANK; d++)
      run += runs.dimension[d].stride *
             (d + 1 < RANK ? runs.dimension[d].extent.take_remainder(index) : index);
    const int64_t offset = 16 * slot - (uintptr_t)run % SLOT_ORIGIN;
    if constexpr (SLOTS_ARE_ALIKE) return {run + offset, offset, load_wide<Vector>(pattern)};
    uint64_t ahead = offset + SLOT_ORIGIN * runs.period.value;
    const unsigned phase = runs.period.take_remainder(ahead);
    return {run + offset, offset, load_shifted<Vector, 1, 4>((const char *)pattern + phase)};
  }

  DEVICE void store(uint64_t, const Slot &slot) const {
    if (slot.offset >= 0 && slot.offset + 16 <= runs.bytes)
      return store_wide(slot.address, slot.bytes);
    Bits<Vector, GRAIN> grains;
    grains.value = slot.bytes;
#pragma unroll
    for (int i = 0; i < 16 / GRAIN; i++)
      if ((uint64_t)(slot.offset + i * GRAIN) < runs.bytes)
        ((Unit<GRAIN> *)slot.address)[i] = grains.unit[i];
  }
};

struct alignas(16) Pattern {
  uint32_t word[PATTERN_WORDS];
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ Runs runs, const __grid_constant__ Pattern pattern) {
  if constexpr (SLOTS_ARE_ALIKE) {
    parallel_for(runs.slots, Fill{runs, pattern.word});
  } else {
    /* Parameters are slow to read at addresses that differ by lane. */
    __shared__ Pattern copy;
    for (unsigned i = threadIdx.x; i < runs.period.value / 4 + 6; i += THREADS)
      copy.word[i] = pattern.word[i];
    __syncthreads();
    parallel_for(runs.slots, Fill{runs, copy.word});
  }
}
