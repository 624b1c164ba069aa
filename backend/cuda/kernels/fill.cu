/* Fills runs of bytes with a pattern. Work is dealt out in vectors: the aligned 16 bytes of memory
 * that a run touches.
 *   RANK           dimensions of runs; 0 for one run
 *   GRAIN          every run starts and ends on a multiple of this many bytes
 *   PATTERN_WORDS  4: every vector gets the same bytes. More: the pattern, then its start again. */
constexpr bool VECTORS_ARE_ALIKE = PATTERN_WORDS == 4;
/* A lone run's vectors start on a boundary, so that each warp writes whole lines. */
constexpr uintptr_t VECTOR_ORIGIN = RANK ? 16 : 512;

struct Fill {
  const strake_fill_arguments &runs;
  const strake_fill_dimension *dimensions;
  const uint32_t *pattern;

  struct Piece {
    char *address;
    int64_t offset; /* from the start of its run, so perhaps negative */
    Vector bytes;
  };

  DEVICE Piece load(uint64_t index) const {
    char *run = runs.first;
    const uint64_t nth = RANK ? take_remainder(runs.vectors_per_run, index) : index;
#pragma unroll
    for (int d = 0; d < RANK; d++)
      run += dimensions[d].stride *
             (d + 1 < RANK ? take_remainder(dimensions[d].extent, index) : index);
    const int64_t offset = 16 * nth - (uintptr_t)run % VECTOR_ORIGIN;
    if constexpr (VECTORS_ARE_ALIKE) return {run + offset, offset, load_wide<Vector>(pattern)};
    uint64_t ahead = offset + VECTOR_ORIGIN * runs.period.value;
    const unsigned phase = take_remainder(runs.period, ahead);
    return {run + offset, offset, load_shifted<Vector, 1, 4>((const char *)pattern + phase)};
  }

  DEVICE void store(uint64_t, const Piece &piece) const {
    if (piece.offset >= 0 && piece.offset + 16 <= runs.bytes)
      return store_wide(piece.address, piece.bytes);
    Bits<Vector, GRAIN> grains;
    grains.value = piece.bytes;
#pragma unroll
    for (int i = 0; i < 16 / GRAIN; i++)
      if ((uint64_t)(piece.offset + i * GRAIN) < runs.bytes)
        ((Unit<GRAIN> *)piece.address)[i] = grains.unit[i];
  }
};

struct alignas(16) Pattern {
  uint32_t word[PATTERN_WORDS];
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_fill_arguments runs,
                  const __grid_constant__ Pack<strake_fill_dimension, RANK ? RANK : 1> dimensions,
                  const __grid_constant__ Pattern pattern) {
  if constexpr (VECTORS_ARE_ALIKE) {
    parallel_for(runs.vectors, Fill{runs, dimensions.item, pattern.word});
  } else {
    /* Parameters are slow to read at addresses that differ by lane. */
    __shared__ Pattern copy;
    for (unsigned i = threadIdx.x; i < runs.period.value / 4 + 6; i += THREADS)
      copy.word[i] = pattern.word[i];
    __syncthreads();
    parallel_for(runs.vectors, Fill{runs, dimensions.item, copy.word});
  }
}
