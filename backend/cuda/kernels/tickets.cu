/* Blocks need not start in order, so tiles go by ticket: each waits only for running blocks.
 *   FIXED_BYTES  the shared memory that the plan allows for, outside the stages */

/* Called by the whole block. The last of `count` tickets leaves the counter at 0. */
DEVICE uint32_t take_ticket(const strake_tile_state &state, uint32_t count) {
  __shared__ uint32_t ticket;
  if (threadIdx.x == 0) ticket = atomicInc(state.next_tile, count - 1);
  __syncthreads();
  return uniform(ticket);
}

/* The tiles of a row, or all if there are no rows. With a limit, those that hold `places`. */
DEVICE uint32_t count_tiles(const strake_tile_arguments &arguments, size_t places) {
  return HAS_LIMIT ? (places + TILE_ITEMS - 1) / TILE_ITEMS : arguments.row_tiles;
}

/* Called by the whole block. With a limit, the blocks past the tiles must have ended instead. */
DEVICE uint32_t take_tile(const strake_tile_arguments &arguments, const Views &views, size_t n,
                          uint32_t tiles) {
  prefetch_tile(views, n, blockIdx.x, arguments.prefetch_tiles);
  return tiles > 1 ? take_ticket(arguments.state, HAS_LIMIT ? tiles : gridDim.x) : blockIdx.x;
}
