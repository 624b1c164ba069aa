/* Moves the values of sort_arrange.cu to their sorted places. If the plan chose buckets, the passes
 * have left out the lowest place: a bucket is the keys that agree on all the others, and a block
 * orders it on the way.
 *   UNIT_BYTES, ITEM_UNITS  a value is ITEM_UNITS pieces of UNIT_BYTES bytes */
constexpr unsigned ROOM = STRAKE_BUCKET_ROOM, ROWS = ROOM / THREADS, TILE = STRAKE_GATHER_TILE;
using Piece = Unit<UNIT_BYTES>;

/* The rest of the line is soon wanted too, and memory gives it faster at once. */
#if SM >= 80
#define WHOLE_LINE "ld.global.L2::128B"
#else
#define WHOLE_LINE "ld.global"
#endif
DEVICE Piece load_with_line(const Piece *from) {
  uint4 x;
  if constexpr (UNIT_BYTES == 16)
    asm volatile(WHOLE_LINE ".v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x.x), "=r"(x.y), "=r"(x.z), "=r"(x.w)
                 : "l"(from));
  else if constexpr (UNIT_BYTES == 8)
    asm volatile(WHOLE_LINE ".v2.u32 {%0, %1}, [%2];" : "=r"(x.x), "=r"(x.y) : "l"(from));
  else
    asm volatile(WHOLE_LINE ".u32 %0, [%1];" : "=r"(x.x) : "l"(from));
  return *(const Piece *)&x;
}

/* One for each block, in shared memory. It is kept small, since L1 holds the loads in flight. */
struct Gather {
  union {
    BlockRanks ranks;
    uint32_t source[ROOM]; /* each item's index among the values */
  };
  uint8_t lowest[ROOM]; /* and its lowest digit */

  DEVICE void load_tile(const strake_sort_arguments &job, uint32_t first, uint32_t count) {
    const uint32_t *indices = (const uint32_t *)job.sorted_values + first;
#pragma unroll
    for (unsigned j = 0; j < TILE / THREADS; j++) {
      const uint32_t i = j * THREADS + threadIdx.x;
      source[i] = indices[least(i, count - 1)];
    }
    __syncthreads();
  }

  /* Padding has the last digit, so it stays behind the items. */
  DEVICE void load_bucket(const strake_sort_arguments &job, uint32_t first, uint32_t count) {
    const uint32_t warp = uniform(threadIdx.x / 32), rows = uniform((count - 1) / THREADS + 1);
    const uint32_t at = warp * 32 * rows + lane_id();
    const Arrays from = output_of(job) + (first + at);
    const Key padding = decode(job.order, KEY_ONES);
    Item item[ROWS];
#pragma unroll
    for (unsigned j = 0; j < ROWS; j++)
      item[j] = (from + 32 * j).load_when(j < rows && at + 32 * j < count, padding);
    ranks.clear(warp);
    uint32_t ranked[ROWS]; /* a place, over a digit */
#pragma unroll
    for (unsigned j = 0; j < ROWS; j++) {
      if (j >= rows) break;
      const uint32_t own = digit(encode(job.order, item[j].key()), 0);
      ranked[j] = ranks.count(warp, own) * BINS + own;
    }
    ranks.scan(warp);
#pragma unroll
    for (unsigned j = 0; j < ROWS; j++)
      if (j < rows) ranked[j] += ranks.cursor[warp][ranked[j] % BINS] * BINS;
    __syncthreads();
#pragma unroll
    for (unsigned j = 0; j < ROWS; j++)
      if (j < rows)
        lowest[ranked[j] / BINS] = ranked[j], source[ranked[j] / BINS] = item[j].value();
    __syncthreads();
  }

  /* A store that fills part of a sector is dear, so here and below each row starts on a line. */
  DEVICE void write_keys(const strake_sort_arguments &job, uint32_t first, uint32_t count,
                         Key origin) const {
    Key *const to = (Key *)job.sorted_keys + first;
    for (int i = threadIdx.x - (uintptr_t)to % 128 / KEY_BYTES; i < (int)count; i += THREADS)
      if (i >= 0) to[i] = decode(job.order, origin + lowest[i]);
  }

  /* A thread has BYTES in flight. */
  template <unsigned BYTES>
  DEVICE void write_values(const Piece *from, Piece *to, uint32_t count) const {
    constexpr unsigned BATCH = BYTES / UNIT_BYTES;
    const uint32_t pieces = count * ITEM_UNITS;
#pragma unroll 1
    for (int row = threadIdx.x - (uintptr_t)to % 128 / UNIT_BYTES; row < (int)pieces;
         row += BATCH * THREADS) {
      Piece held[BATCH];
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++) {
        const uint32_t i = least(row + j * THREADS, pieces - 1);
        held[j] =
            load_with_line(from + (size_t)source[i / ITEM_UNITS] * ITEM_UNITS + i % ITEM_UNITS);
      }
#pragma unroll
      for (unsigned j = 0; j < BATCH; j++)
        if (row + j * THREADS < pieces) to[row + j * THREADS] = held[j];
    }
  }
};

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_sort_arguments job,
                  const __grid_constant__ strake_arrange_arguments arrange) {
  __shared__ Gather gather;
  wait_for_previous_kernel();
  const strake_sort_round &round = job.control->round[0];
  const Piece *from = (const Piece *)(job.control->is_arranged ? arrange.copy : arrange.values);
  Piece *const to = (Piece *)arrange.sorted;
  if (round.finish != STRAKE_SORT_BUCKETS || job.control->start_over) {
    const uint32_t first = blockIdx.x * TILE, count = least<uint32_t>(job.n - first, TILE);
    gather.load_tile(job, first, count);
    return gather.write_values<64>(from, to + (size_t)first * ITEM_UNITS, count);
  }
  if constexpr (KEY_BYTES >= 4) {
    const uint32_t *starts = bucket_starts_of(job);
    const uint32_t end = (uint64_t)round.windows * (blockIdx.x + 1) / gridDim.x;
#pragma unroll 1
    for (uint32_t bucket = (uint64_t)round.windows * blockIdx.x / gridDim.x; bucket < end;
         bucket++) {
      const uint32_t first = starts[bucket], count = starts[bucket + 1] - first;
      if (count == 0) continue;
      gather.load_bucket(job, first, count);
      gather.write_keys(job, first, count, round.base + bucket * BINS);
      gather.write_values<48>(from, to + (size_t)first * ITEM_UNITS, count);
      if (bucket + 1 < end) __syncthreads();
    }
  }
}
