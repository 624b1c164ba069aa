/* Tiles learn their prefixes through a radix-32 tree of slots. Level 0 has a slot for each tile's
 * total, and the tile that ends a group of 32 slots publishes their total one level up. A tile
 * reads at most 31 slots on each level, so no serial chain runs through the tiles. */
struct Scratch {
  uint32_t *next_tile; /* 0 between launches */
  char *slots;         /* unused by a launch of one tile */
  uint32_t epoch;      /* above 0, and in no slot yet */
};

/* One for each block, in shared memory. */
class TileTree {
 public:
  /* Blocks need not start in order, so tiles go by ticket: each waits only for running blocks. */
  DEVICE uint32_t take_tile(const Scratch &scratch) {
    if (gridDim.x == 1) return 0;
    if (threadIdx.x == 0) ticket = atomicInc(scratch.next_tile, gridDim.x - 1);
    __syncthreads();
    return uniform(ticket);
  }

  /* Publishes the tile's total, and waits for those before it. Called by the whole block. */
  DEVICE void gather(const Scratch &scratch, uint32_t tile, unsigned warp, Node total) {
    if (gridDim.x == 1) return;
    /* Warp 0 climbs through the levels that this tile closes. The warps share out the rest. */
    const unsigned last_published = (__ffs(~tile) - 1) / 5;
    char *slots = scratch.slots;
#pragma unroll 1
    for (uint32_t level = 0, index = tile, count = gridDim.x; index || level <= last_published;
         level++, index /= 32, slots += (size_t)count * SLOT_BYTES, count /= 32) {
      const bool publishes = level <= last_published;
      if (warp != (publishes ? 0 : level % WARPS)) continue;
      if (publishes && lane_id() == 0)
        publish(slots + (size_t)index * SLOT_BYTES, total, scratch.epoch);
      const Node swept =
          sweep_up_lanes<32>(wait_for_group(slots, index, total, publishes, scratch.epoch));
      const unsigned bit = __ffs(lane_id() + 1) - 1;
      if (index % 32 >> bit == (lane_id() + 1) >> bit) blocks[5 * level + bit] = swept;
      total = from_lane(swept, 31);
    }
    __syncthreads();
  }

  /* After gather. `after` is set only if `wants_after`. */
  DEVICE Ends ends(uint32_t tile, const Acc &start, Node total, bool wants_after) const {
    const uint32_t shared_with_next = tile & (tile + 1), absorbed = tile ^ shared_with_next;
    Ends ends;
    ends.before = ends.after = extend(start, shared_with_next);
    if (wants_after) {
#pragma unroll 1
      for (unsigned bit = 0; absorbed >> bit; bit++) total = join(blocks[bit], total);
      ends.after = join(ends.after, total);
    }
    ends.before = extend(ends.before, absorbed);
    return ends;
  }

 private:
  /* For each bit set in the tile's number, the total of that aligned block of earlier tiles. */
  Node blocks[31];
  uint32_t ticket;

  /* Lane i gets slot i of the group that `index` is in. Lanes past `index` get a break. */
  static DEVICE Node wait_for_group(char *slots, uint32_t index, Node own, bool has_own,
                                    uint32_t epoch) {
    const uint32_t wanted = index / 32 * 32 + lane_id();
    own.has_break |= HAS_BREAKS && (wanted > index || !has_own);
    /* The loop is warp-uniform, since ptxas 13.0 can fail on a divergent one. */
    for (bool is_ready = wanted >= index; !__all_sync(ALL_LANES, is_ready);)
      if (!is_ready) is_ready = try_read(slots + (size_t)wanted * SLOT_BYTES, own, epoch);
    return own;
  }

  DEVICE Acc extend(Acc prefix, uint32_t bits) const {
#pragma unroll 1
    while (bits) {
      const unsigned bit = 31 - __clz(bits);
      prefix = join(prefix, blocks[bit]);
      bits ^= 1u << bit;
    }
    return prefix;
  }
};
