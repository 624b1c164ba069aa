/* From the warps' counts to where each of a tile's bins goes, in the stage and in the output.
 *
 * A status word is a count under two bits of state. Odd passes flip the top bit, so what one pass
 * leaves, which is all INCLUSIVE, reads in the next as nothing yet. So it is cleared only once. */
constexpr unsigned STATUS_BITS = 8 * sizeof(Index);
constexpr Index OWN = (Index)1 << (STATUS_BITS - 2), INCLUSIVE = 2 * OWN, COUNT = OWN - 1;
/* Tiles read in one step, perhaps from before the first. */
constexpr int REACH = 32 / sizeof(Index);
static_assert(REACH * BINS * sizeof(Index) <= STRAKE_SORT_CONTROL_BYTES);

/* The first half of the block, a thread for each bin: publishes the tile's count, and starts a
 * scan. */
DEVICE void publish(const Block &block, uint32_t tile, Span *span) {
  Shared &s = block.s;
  uint32_t total = 0;
#pragma unroll
  for (int w = 0; w < WARPS; w++) total += s.cursor[w][threadIdx.x];
  store_relaxed(status_of(block.job) + (Index)tile * BINS + threadIdx.x,
                (Index)((total | (tile ? OWN : INCLUSIVE)) ^ (Index)s.number << (STATUS_BITS - 1)));
  const uint32_t end = warp_inclusive_sum(total);
  if (block.lane == 31) s.warp_total[block.warp] = end;
  span[threadIdx.x] = {(int)(end - total), (int)total};
}

/* The same threads, after a barrier: ends the scan, and turns each warp's count into its cursor. */
DEVICE void set_cursors(const Block &block, Span *span) {
  Shared &s = block.s;
  uint32_t start = span[threadIdx.x].start +=
      warp_sum(block.lane < block.warp ? s.warp_total[block.lane] : 0);
#pragma unroll
  for (int w = 0; w < WARPS; w++) {
    const uint32_t count = s.cursor[w][threadIdx.x];
    s.cursor[w][threadIdx.x] = start * sizeof(Item);
    start += count;
  }
}

/* The second half, a thread for each bin: adds up the earlier tiles. */
DEVICE void look_back(const Block &block, uint32_t tile, const Span *span) {
  Shared &s = block.s;
  const uint32_t bin = threadIdx.x % BINS;
  const Index flip = (Index)s.number << (STATUS_BITS - 1);
  const Index bin_start = *(const Index *)&block.job.control->bins[s.place][bin];
  Index *const own = status_of(block.job) + (Index)tile * BINS + bin;
  Index before = 0;
  for (const Index *at = tile ? own : nullptr; at;) {
    Index word[REACH];
#pragma unroll
    for (int j = 0; j < REACH; j++) word[j] = load_relaxed(at - BINS * (j + 1));
    /* After an inclusive count the state is all ones, and after one that is not there yet, 0. */
    Index state = OWN;
    uint32_t steps = 0;
#pragma unroll
    for (int j = 0; j < REACH; j++) {
      state = state == OWN ? (word[j] ^ flip) & ~COUNT : state & INCLUSIVE ? ~(Index)0 : 0;
      if (state == OWN || state == INCLUSIVE) before += word[j] & COUNT, steps++;
    }
    at = state & INCLUSIVE ? nullptr : at - BINS * steps;
  }
  const Span mine = span[bin];
  store_relaxed(own, (Index)(((before + mine.size) & COUNT | INCLUSIVE) ^ flip));
  s.run[bin] = {(Offset)(bin_start + before) - mine.start, mine.start + mine.size};
}
