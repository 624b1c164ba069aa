/* The look-back: tiles learn their prefixes through a radix-32 tree of nodes. Level 0 has a node
 * for each tile's total, and the tile that ends a group of 32 nodes publishes their total one level
 * up. A tile reads at most 31 nodes on each level, so no serial chain runs through the tiles.
 *
 * Each level delays a total by a trip through L2. So a tile adds up the last WINDOW whole groups of
 * level 0 itself, and turns to the upper levels only for older ones, which are there already. */

/* Tiles that make one scan. */
struct Chain {
  char *nodes;
  uint32_t tiles;
  uint32_t epoch;
};

/* One for each block, in shared memory. */
template <class Op>
class TileTree {
  using Acc = typename Op::Value;
  using Node = NodeOf<Op>;
  using Ends = EndsOf<Op>;

 public:
  /* Optional, ahead of gather: lets later tiles go on while this one has other work. */
  static DEVICE void announce(const Chain &chain, uint32_t tile, const Node &total) {
    if (chain.tiles > 1 && threadIdx.x == 0) publish(address(chain, 0, tile), total, chain.epoch);
  }

  /* Publishes the tile's total, and may wait for all before it. Called by the whole block.
   * If tile `first_needed` is known to have a break, those before it are not waited for. */
  DEVICE void gather(const Chain &chain, uint32_t tile, unsigned warp, Node total,
                     bool wants_prefix, uint32_t first_needed = 0) {
    if (chain.tiles == 1) return;
    const unsigned recent_count = least<uint32_t>(tile / 32, WINDOW);
    const uint32_t older = tile / 32 - recent_count;

    /* A task adds up part of one group. The first `climbs` are warp 0's: the tile's own group, and
     * those above it that the tile ends. The other warps share the recent groups and upper levels.
     */
    const unsigned ended = (__ffs(~tile) - 1) / 5, climbs = most(ended, 1u);
    const unsigned upper = climbs + recent_count, tasks = upper + (36 - __clz(older)) / 5;
    const unsigned end = !wants_prefix ? ended : warp == 0 && WARPS > 1 ? climbs : tasks;
    if (threadIdx.x == 0) publish(address(chain, 0, tile), total, chain.epoch);
#pragma unroll 1
    for (unsigned task = warp ? climbs + warp - 1 : 0; task < end; task += warp ? WARPS - 1 : 1) {
      const bool is_climb = task < climbs, is_recent = !is_climb && task < upper;
      const unsigned level = is_climb ? task : is_recent ? 0 : task - upper + 1;
      const uint32_t index =
          is_recent ? (older + task - climbs) * 32 : (is_climb ? tile : older * 32) >> 5 * level;
      const unsigned count = is_recent ? 32 : index % 32;
      const bool is_needless = index / 32 * 32 + lane_id() < first_needed >> 5 * level;
      total.has_break |= Op::HAS_BREAKS && (!is_climb || lane_id() > count || is_needless);
      const Node swept =
          sweep_up_lanes<32>(wait_for(address(chain, level, index / 32 * 32),
                                      lane_id() < count && !is_needless, total, chain.epoch));
      if (task == 0 || task >= upper) keep_blocks(level, count, swept);
      if (is_recent && lane_id() == 31) recent[task - climbs] = swept;
      if (task < ended && lane_id() == 31)
        publish(address(chain, level + 1, index / 32), swept, chain.epoch);
      total = swept; /* lane 31 has the next level's last node */
    }
    if (!wants_prefix) return;
    __syncthreads();
    if (recent_count == 0) return;
    if (threadIdx.x == 0) add_recent(older, recent_count);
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
  Node recent[most(WINDOW, 1)];

  static DEVICE char *address(const Chain &chain, unsigned level, size_t index) {
#pragma unroll 1
    for (unsigned below = 0; below < level; below++) index += chain.tiles >> 5 * below;
    return chain.nodes + index * NODE_BYTES;
  }

  /* Lane i gets node i of the group, if it `reads`, and else keeps `node`. */
  static DEVICE Node wait_for(char *group, bool reads, Node node, uint32_t epoch) {
    /* The loop is warp-uniform, since ptxas 13.0 can fail on a divergent one. */
    for (bool is_ready = !reads; !__all_sync(ALL_LANES, is_ready);)
      if (!is_ready) is_ready = try_read(group + lane_id() * NODE_BYTES, node, epoch);
    return node;
  }

  DEVICE void keep_blocks(unsigned level, unsigned count, const Node &swept) {
    const unsigned bit = __ffs(lane_id() + 1) - 1;
    if (count >> bit == (lane_id() + 1) >> bit) blocks[5 * level + bit] = swept;
  }

  /* Counts in binary: each group absorbs the blocks of its own size that precede it. */
  DEVICE void add_recent(uint32_t older, unsigned count) {
#pragma unroll 1
    for (unsigned i = 0; i < count; i++) {
      Node node = recent[i];
      unsigned bit = 5;
#pragma unroll 1
      for (uint32_t rest = older + i; rest & 1; rest /= 2) node = join(blocks[bit++], node);
      blocks[bit] = node;
    }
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
