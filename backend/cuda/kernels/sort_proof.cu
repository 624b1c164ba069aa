/* CUDA does not promise the order of a warp's atomics, so each tile that they may have ranked is
 * proved. It came in order of the earlier places, so the pass is right exactly if the stage is in
 * order of those and this one. Keys that have no values and never tie have no other order to keep.
 */

/* The first half of the block. An odd number of vectors to a thread avoids bank conflicts. */
DEVICE bool stage_is_out_of_order(const Shared &s) {
  constexpr int VECTORS = 5, LENGTH = VECTORS * 16 / sizeof(Key);
  static_assert(LENGTH < SENTINELS);
  const Key bits = s.sorted_bits, *stage = (const Key *)s.stage;
  bool is_wrong = false;
  for (int at = threadIdx.x * LENGTH; at < TILE; at += BINS * LENGTH) {
    const Pack<Key, LENGTH> some = load_wide<Pack<Key, LENGTH>>(stage + at);
    const Key after = stage[at + LENGTH];
#pragma unroll
    for (int j = 0; j + 1 < LENGTH; j++)
      is_wrong |= (some.item[j] & bits) > (some.item[j + 1] & bits);
    is_wrong |= (some.item[LENGTH - 1] & bits) > (after & bits);
  }
  return is_wrong;
}

/* One warp writes the tile straight from its source, and the block keeps to the rankings that need
 * no proof. Slow and simple, since no card is known to need it. */
DEVICE void repair(const Block &block, uint32_t tile, Span *span) {
  if (block.warp > 0) return;
  if (block.lane == 0) block.s.distrusts_atomics = true;
  const int count = block.items_in(tile);
#pragma unroll 1
  for (int row = 0; row < count; row += 32) {
    Item item[1];
    block.read_all(item, [&](int) INLINED {
      return (Index)tile * TILE + least<int>(row + block.lane, count - 1);
    });
    const uint32_t own = digit(item[0].key(), block.s.place),
                   same = __match_any_sync(ALL_LANES, own);
    const int at = span[own].start + __popc(same & lower_lanes());
    __syncwarp();
    if (same >> block.lane == 1) span[own].start = at + 1;
    __syncwarp();
    block.write(row + block.lane < count, block.s.run[own].shift + at, item[0]);
  }
}
