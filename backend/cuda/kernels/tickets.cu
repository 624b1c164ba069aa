/* Blocks need not start in order, so tiles go by ticket: each waits only for running blocks.
 *   FIXED_BYTES  the shared memory that the plan allows for, outside the stages */

/* Called by the whole block. The last of `count` tickets leaves the counter at 0. */
DEVICE uint32_t take_ticket(const strake_tile_state &state, uint32_t count) {
  __shared__ uint32_t ticket;
  if (threadIdx.x == 0) ticket = atomicInc(state.next_tile, count - 1);
  __syncthreads();
  return uniform(ticket);
}

/* Calls work(tile, row_tiles) for the block's tiles. `work` has a barrier for the whole block, or
 * is the block's last. Without a limit there is a block for each tile. With one, the blocks take
 * tickets until `places` are covered, and each ends on a ticket that is past them. */
template <class Work>
DEVICE void for_each_tile(const strake_tile_arguments &arguments, const Views &views, size_t n,
                          size_t places, const Work &work) {
  if constexpr (!HAS_LIMIT) {
    prefetch_tile(views, n, blockIdx.x, arguments.prefetch_tiles);
    work(arguments.row_tiles > 1 ? take_ticket(arguments.state, gridDim.x) : blockIdx.x,
         arguments.row_tiles);
  } else {
    const uint32_t tiles = (places + TILE_ITEMS - 1) / TILE_ITEMS;
    if (blockIdx.x >= tiles) return;
    const uint32_t tickets = tiles + (tiles > gridDim.x ? gridDim.x : 0);
#pragma unroll 1
    do {
      const uint32_t tile = tiles > 1 ? take_ticket(arguments.state, tickets) : 0;
      if (tile >= tiles) return;
      prefetch_tile(views, n, tile + 1, arguments.prefetch_tiles);
      work(tile, tiles);
    } while (tickets > tiles);
  }
}
