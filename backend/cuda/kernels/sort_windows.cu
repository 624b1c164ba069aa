/* The shortcut for evenly spread keys. The passes have sorted by the top places, which cuts the
 * keys into windows, and a block sorts each in shared memory.
 *   WORD_BYTES  of a word
 *   BLOCKS      on each multiprocessor
 *   MAY_ARRANGE whether the plan may choose buckets instead, which this launch then lists
 *
 * An item becomes a word that sorts as it should: its code's distance from the window's least,
 * moved to the top, over its index if it has a value. Words are then different or interchangeable,
 * so nothing here depends on the order of atomics. */
using Word = Register<WORD_BYTES>;
constexpr int WARPS = THREADS / 32, ROWS = STRAKE_WINDOW_ITEMS, WINDOW = THREADS * ROWS;
constexpr int WORD_BITS = 8 * WORD_BYTES, INDEX_BITS = VALUE_BYTES ? STRAKE_WINDOW_INDEX_BITS : 0;
constexpr int THREAD_CELLS = 20;
constexpr int CELLS = 243 * THREAD_CELLS; /* the last 13 threads' cells take the padding */
constexpr int CROWD = 64;                 /* the most words that a cell may hold */
constexpr Word PADDING = ~(Word)0 << INDEX_BITS | (VALUE_BYTES ? WINDOW - 1 : 0);
static_assert(THREADS == STRAKE_WINDOW_THREADS && WINDOW <= 1 << STRAKE_WINDOW_INDEX_BITS);

/* One for each block, in shared memory. */
struct Windows {
  alignas(16) uint32_t cursor[THREADS * THREAD_CELLS];
  alignas(16) Word word[WINDOW];
  Value value[VALUE_BYTES ? WINDOW : 1];
  Key origin[THREADS]; /* the least code of each window that the block sorts next */
  uint32_t start[THREADS], count;
  uint32_t next, end; /* of the block's later windows. Here, since the registers are full */
  uint32_t lift, scale, warp_total[WARPS], warp_fullest[WARPS];
  Arrays arrays; /* where the passes left the items, unless they are records */
  bool is_in_output;
  Word first_of[2][WARPS], last_of[2][WARPS]; /* what neighbouring warps exchange */

  /* Deals window w's items into cells by interpolation, about one to a cell, and orders each cell.
   * False, with nothing written, if there are too many, or too many in one cell. */
  DEVICE bool sort(const strake_sort_arguments &job, uint32_t w) {
    if (start[w + 1] - start[w] > WINDOW) return false;
    Word own[ROWS];
    load_and_count(job, w, own);
    __syncthreads();
    if (SM >= 90 && job.features & STRAKE_SORT_PREFETCH && threadIdx.x == 0 && w + 1 < count)
      prefetch_window(job, w + 1);
    const uint32_t fullest = scan_counts();
    if (fullest > CROWD) return false;
    __syncthreads();
    deal(w, own);
    __syncthreads();
    order_cells(fullest);
    __syncthreads();
    write(job, w);
    return true;
  }

 private:
  DEVICE uint32_t bump(Word x, bool is_real, uint32_t scale) {
    return atomicAdd(
        cursor + (is_real ? __umulhi(x >> (WORD_BITS - 32), scale) : CELLS + threadIdx.x), 1u);
  }

  template <class Source>
  static DEVICE void load(const Source &from, int left, Item (&item)[ROWS]) {
#pragma unroll
    for (int j = 0; j < ROWS; j++) item[j] = (from + j * THREADS).load_when(j * THREADS < left, 0);
  }

  DEVICE void load_and_count(const strake_sort_arguments &job, uint32_t w, Word (&own)[ROWS]) {
    const uint32_t first = start[w] + threadIdx.x;
    const int left = start[w + 1] - first;
    Item item[ROWS];
    if (HAS_RECORDS && !is_in_output)
      load(spare_of(job) + first, left, item);
    else
      load(arrays + first, left, item);
#pragma unroll
    for (int j = 0; j < THREAD_CELLS / 4; j++) ((uint4 *)cursor)[j * THREADS + threadIdx.x] = {};
    __syncthreads(); /* also: the last window has been written */
    if (is_in_output)
#pragma unroll
      for (Item &each : item) each.set_key(encode(job.order, each.key()));
    const Key least_code = origin[w];
    const uint32_t lift = this->lift, scale = this->scale;
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
      own[j] = (Word)(item[j].key() - least_code) << lift;
      if constexpr (VALUE_BYTES) {
        own[j] += j * THREADS + threadIdx.x;
        value[j * THREADS + threadIdx.x] = item[j].value();
      }
      bump(own[j], j * THREADS < left, scale);
    }
  }

  /* Turns the cells' counts into cursors. Returns the largest count. */
  DEVICE uint32_t scan_counts() {
    using Counts = Pack<uint32_t, THREAD_CELLS>;
    const uint32_t lane = lane_id(), warp = threadIdx.x / 32;
    Counts counts = load_wide<Counts>(cursor + threadIdx.x * THREAD_CELLS);
    uint32_t sum = 0, fullest = 0;
#pragma unroll
    for (const uint32_t count : counts.item) sum += count, fullest = most(fullest, count);
    uint32_t next = warp_inclusive_sum(sum);
    fullest = warp_most(threadIdx.x * THREAD_CELLS < CELLS ? fullest : 0);
    if (lane == 31) warp_total[warp] = next, warp_fullest[warp] = fullest;
    __syncthreads();
    next += warp_sum(lane < warp ? warp_total[lane] : 0) - sum;
#pragma unroll
    for (uint32_t &cell : counts.item) {
      const uint32_t count = cell;
      cell = next;
      next += count;
    }
    store_wide(cursor + threadIdx.x * THREAD_CELLS, counts);
    return warp_most(warp_fullest[lane % WARPS]);
  }

  DEVICE void deal(uint32_t w, const Word (&own)[ROWS]) {
    constexpr int BATCH = 6;
    const uint32_t scale = this->scale;
    const int left = start[w + 1] - start[w] - threadIdx.x;
#pragma unroll
    for (int base = 0; base < ROWS; base += BATCH) {
      uint32_t at[BATCH];
#pragma unroll
      for (int j = base; j < base + BATCH; j++)
        at[j - base] = bump(own[j], j * THREADS < left, scale);
#pragma unroll
      for (int j = base; j < base + BATCH; j++)
        word[at[j - base]] = j * THREADS < left ? own[j] : PADDING;
    }
  }

  /* Odd-even transposition, ROWS adjacent words to a thread. A cell of k words needs k steps. */
  DEVICE void order_cells(uint32_t steps) {
    const uint32_t lane = lane_id(), warp = threadIdx.x / 32;
    Pack<Word, ROWS> words = load_wide<Pack<Word, ROWS>>(word + threadIdx.x * ROWS);
    Word(&x)[ROWS] = words.item;
    const auto order = [&](int j) INLINED {
      const Word a = x[j], b = x[j + 1];
      x[j] = least(a, b);
      x[j + 1] = most(a, b);
    };
#pragma unroll 1
    for (uint32_t round = 0; 2 * round < steps; round++) {
#pragma unroll
      for (int j = 0; j < ROWS; j += 2) order(j);
      if (lane == 0) first_of[round & 1][warp] = x[0];
      if (lane == 31) last_of[round & 1][warp] = x[ROWS - 1];
      Word before = __shfl_up_sync(ALL_LANES, x[ROWS - 1], 1),
           after = __shfl_down_sync(ALL_LANES, x[0], 1);
#pragma unroll
      for (int j = 1; j + 1 < ROWS; j += 2) order(j);
      __syncthreads();
      if (lane == 0) before = warp > 0 ? last_of[round & 1][warp - 1] : 0;
      if (lane == 31) after = warp + 1 < WARPS ? first_of[round & 1][warp + 1] : ~(Word)0;
      x[0] = most(x[0], before);
      x[ROWS - 1] = least(x[ROWS - 1], after);
    }
    store_wide(word + threadIdx.x * ROWS, words);
  }

  /* The stores are relaxed, since other blocks' searches may be reading the keys. */
  DEVICE void write(const strake_sort_arguments &job, uint32_t w) const {
    const uint32_t first = start[w] + threadIdx.x, lift = this->lift;
    const int left = start[w + 1] - first;
    const Key least_code = origin[w];
    const Arrays own = output_of(job) + first;
#pragma unroll
    for (int j = 0; j < ROWS; j++) {
      const Word x = word[j * THREADS + threadIdx.x];
      const Arrays to = own + j * THREADS;
      const Key key = decode(job.order, least_code + (Key)(x >> lift));
      store_relaxed_if(j * THREADS < left, (Key *)to.keys, key);
      store_value_if(j * THREADS < left, to.values, value[x % (1 << INDEX_BITS)]);
    }
  }

  DEVICE void prefetch_window(const strake_sort_arguments &job, uint32_t w) const {
    const uint32_t first = start[w], items = least<uint32_t>(start[w + 1] - first, WINDOW);
    if (items < 32) return;
    if (HAS_RECORDS && !is_in_output)
      return prefetch((spare_of(job) + first).keys, items * sizeof(Item));
    prefetch((arrays + first).keys, items * KEY_BYTES);
    if (VALUE_BYTES) prefetch((arrays + first).values, items * VALUE_BYTES);
  }
};
static_assert(sizeof(Windows) <= SHARED_BYTES);

/* The block's next batch of windows, a thread for each edge. */
DEVICE void find_windows(const strake_sort_arguments &job, Windows &windows) {
  const strake_sort_round &round = job.control->round[0];
  const uint32_t count = least<uint32_t>(windows.end - windows.next, THREADS - 1);
  const uint32_t w = windows.next + threadIdx.x, n = limited(job.n, job.limit);
  const Key origin = round.base + ((uint64_t)w * round.group << 8 * round.place[0]);
  const uint32_t start =
      threadIdx.x <= count && w < round.windows ? find_start<2>(job, n, origin) : n;
  __syncthreads();
  windows.start[threadIdx.x] = start;
  windows.origin[threadIdx.x] = origin;
  if (threadIdx.x == 0) windows.count = count, windows.next += count;
  __syncthreads();
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_sort_arguments job) {
  extern __shared__ uint4 memory[];
  Windows &windows = *(Windows *)memory;
  wait_for_previous_kernel();
  let_next_kernel_start();
  const strake_sort_round &round = job.control->round[0];
  if (MAY_ARRANGE && round.finish == STRAKE_SORT_BUCKETS) return list_buckets(job);
  if (round.finish != STRAKE_SORT_WINDOWS) return;
  if (threadIdx.x == 0) {
    const uint32_t group_bits = 32 - __clz(round.group - 1);
    windows.lift = WORD_BITS - 8 * round.place[0] - group_bits;
    windows.scale = ((uint64_t)CELLS << group_bits) / round.group;
    windows.next = (uint64_t)round.windows * blockIdx.x / gridDim.x;
    windows.end = (uint64_t)round.windows * (blockIdx.x + 1) / gridDim.x;
    windows.is_in_output = round.ends_in_output;
    windows.arrays =
        round.ends_in_output ? output_of(job) : Arrays{job.spare_keys, job.spare_values};
  }

  __syncthreads();
  while (windows.next < windows.end) {
    find_windows(job, windows);
    for (uint32_t i = 0; i < windows.count; i++)
      if (!windows.sort(job, i)) return store_relaxed(&job.control->start_over, 1u);
  }
}
