/* Reduces the whole input in one launch. Each block reduces a chunk, whose length is a power of
 * two, and publishes its total. A short last chunk publishes a tree for each bit of its length. The
 * block that started last, and so waits only for running ones, reduces what they published.
 *   HAS_ROWS    whether each block has a row to itself instead
 *   LINE_NODES  how many nodes share each NODE_BYTES of the tile state */
struct NodeLeaves {
  static constexpr unsigned PACK = 1, ROWS = sizeof(Acc) <= 8 ? 8 : sizeof(Acc) <= 16 ? 4 : 1;
  const strake_tile_state &state;

  DEVICE char *address(uint32_t i) const {
    return state.nodes + i / LINE_NODES * NODE_BYTES +
           i % LINE_NODES * Payload<ScanOperator>::WORDS * WORD;
  }

  DEVICE Acc step(size_t first) const {
    Pack<Acc, ROWS> totals;
    for (bool is_ready = false; !__all_sync(ALL_LANES, is_ready);) {
      is_ready = true;
#pragma unroll
      for (unsigned row = 0; row < ROWS; row++) {
        Node node;
        is_ready &= try_read(address(first + 32 * row + lane_id()), node, state.epoch);
        totals.item[row] = node.value;
      }
    }
    return join_rows(totals);
  }

  DEVICE Acc leaf(size_t i, bool is_wanted) const {
    Node node = {};
    for (bool is_ready = !is_wanted; !__all_sync(ALL_LANES, is_ready);)
      if (!is_ready) is_ready = try_read(address(i), node, state.epoch);
    return node.value;
  }

  DEVICE Acc pack(size_t i, bool is_wanted) const { return leaf(i, is_wanted); }
};

/* Folds the trees of n items from the left, largest first. */
DEVICE Acc fold(const InitView &init, const Acc *trees, size_t n) {
  Acc total = empty_prefix(init);
#pragma unroll 1
  for (size_t left = n; left;) {
    const unsigned bit = 63 - __clzll(left);
    total = STRAKE_HAS_INIT || left < n ? strake_combine(total, trees[bit]) : trees[bit];
    left ^= 1ul << bit;
  }
  return total;
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS) strake_kernel(SCAN_PARAMETERS) {
  __shared__ BlockTree tree;
  __shared__ Acc trees[64];
  const Views views = {VIEW_ARGUMENTS};
  const size_t all = limited(arguments.tiles.n, arguments.tiles.limit);
  const uint32_t row = HAS_ROWS ? blockIdx.x : 0, chunk = HAS_ROWS ? 0 : blockIdx.x;
  const size_t row_first = row * arguments.row_length;
  const size_t n = HAS_ROWS ? least(all - row_first, arguments.row_length) : all;
  constexpr unsigned STEP = ItemLeaves::STEP;
  const unsigned level = level_to_hold((n + STEP - 1) / STEP, (HAS_ROWS ? 1 : gridDim.x) * WARPS);
  const unsigned chunk_bits = log_2(STEP * WARPS) + level;
  const size_t length = 1ul << chunk_bits, first = (size_t)chunk << chunk_bits;
  const uint32_t whole = n >> chunk_bits,
                 chunks = HAS_ROWS ? 1 : most<uint32_t>((n + length - 1) >> chunk_bits, 1);
  if (chunk >= chunks) return;

  /* Nothing waits for the ticket until the chunk is done. */
  const strake_tile_state &state = arguments.tiles.state;
  const uint32_t ticket =
      chunks > 1 && threadIdx.x == 0 ? atomicInc(state.next_tile, chunks - 1) : 0;
  const size_t count = least(n - first, length);
  tree.reduce(ItemLeaves{views, all}, row_first + first, count, level, trees);

  if (chunks > 1) {
    const NodeLeaves nodes = {state};
#pragma unroll 1
    for (unsigned bit = threadIdx.x; bit <= chunk_bits; bit += THREADS)
      if (count >> bit & 1)
        publish(nodes.address(bit == chunk_bits ? chunk : whole + bit), Node{trees[bit], false},
                state.epoch);
    if (!__syncthreads_or(ticket == chunks - 1)) return;

#pragma unroll 1
    for (unsigned low = 32 * (WARPS - 1 - threadIdx.x / 32); low < chunk_bits; low += THREADS) {
      const unsigned bit = low + lane_id();
      const bool has_tree = (n & (length - 1)) >> bit & 1;
      const Acc total = nodes.leaf(whole + bit, has_tree);
      if (has_tree) trees[bit] = total;
    }
    tree.reduce(nodes, 0, whole, level_to_hold(whole / (32 * nodes.ROWS), WARPS),
                trees + chunk_bits);
  }
  if (threadIdx.x == 0) totals_of(arguments)[row] = strake_to_total(fold(init, trees, n));
}
