/* A block reduces a run of leaves in the fixed order. That order needs one balanced tree for each
 * bit of their count, so those trees' totals are the result.
 *
 * A lane holds a pack of adjacent leaves, a warp's packs make a row, and ROWS rows make a step. The
 * leaves have these members:
 *   PACK, ROWS                     powers of two, up to 32
 *   Acc step(first)                a step's total, for every lane
 *   Acc pack(first, is_wanted)     the total of this lane's pack
 *   Acc leaf(i, is_wanted) */
constexpr unsigned WARPS = THREADS / 32;

constexpr unsigned log_2(size_t x) { return x > 1 ? 1 + log_2(x / 2) : 0; }

DEVICE Acc from_partner(const Acc &value, unsigned mask) {
  return from_lane(value, lane_id() ^ mask);
}

/* Two lanes whose numbers differ by `mask` each have a part of two totals. The lower lane completes
 * the first, and the upper the second. */
DEVICE Acc join_partners(const Acc &first, const Acc &second, unsigned mask) {
  const bool is_upper = lane_id() & mask;
  const Acc other = from_partner(pick(is_upper, first, second), mask);
  return strake_combine(pick(is_upper, other, first), pick(is_upper, second, other));
}

/* The total of a step, from that of this lane's pack in each row. Rows are paired off as lanes are,
 * so it takes about one shuffle for each row. */
template <unsigned ROWS, unsigned LEVEL = 0>
DEVICE Acc join_rows(const Pack<Acc, ROWS> &totals) {
  if constexpr (ROWS > 1) {
    Pack<Acc, ROWS / 2> pairs;
#pragma unroll
    for (unsigned j = 0; j < ROWS / 2; j++)
      pairs.item[j] = join_partners(totals.item[2 * j], totals.item[2 * j + 1], 1 << LEVEL);
    return join_rows<ROWS / 2, LEVEL + 1>(pairs);
  } else {
    /* The rest of the lanes, and then the rows, which the low bits of a lane's number select. */
    Acc total = totals.item[0];
#pragma unroll(sizeof(Acc) > 16 ? 1 : 5)
    for (unsigned level = LEVEL; level < LEVEL + 5; level++)
      total = join_partners(total, total, 1 << level % 5);
    return total;
  }
}

/* Sets trees[bit] for each bit of `count`, from the values of that many lanes. 32 sets `whole`. */
DEVICE void join_lanes(Acc value, unsigned count, Acc *trees, Acc *whole) {
  const unsigned end = lane_id() + 1;
#pragma unroll 1
  for (unsigned half = 1; 2 * half <= count; half *= 2) {
    const Acc earlier = from_lane(value, lane_id() - half);
    if (end <= count && !(end & (2 * half - 1))) value = strake_combine(earlier, value);
  }
  const unsigned bit = __ffs(end) - 1;
  if (count >> bit == end >> bit) *(bit == 5 ? whole : trees + bit) = value;
}

DEVICE void join_lanes(const Acc &value, unsigned count, Acc *trees) {
  join_lanes(value, count, trees, trees + 5);
}

/* The least level at which `parts` parts of 2^level steps hold all the steps. */
DEVICE unsigned level_to_hold(size_t steps, size_t parts) {
  unsigned level = 0;
#pragma unroll 1
  for (; parts < steps; parts *= 2) level++;
  return level;
}

/* One for each block, in shared memory. */
class BlockTree {
 public:
  /* Sets trees[bit] for each bit of `count`. A warp takes up to 2^level adjacent steps. Called by
   * the whole block. */
  template <class Leaves>
  DEVICE void reduce(const Leaves &leaves, size_t first, size_t count, unsigned level, Acc *trees) {
    constexpr unsigned PACK_BITS = log_2(Leaves::PACK),
                       STEP_BITS = PACK_BITS + 5 + log_2(Leaves::ROWS);
    const unsigned warp = uniform(threadIdx.x / 32);
    const uint32_t steps = count >> STEP_BITS, before = least(warp << level, steps);
    const uint32_t own = least(steps - before, 1u << level);

    /* Counts in binary: lane k holds the tree of 2^k steps that still lacks its partner. */
    Acc unpaired = {};
#pragma unroll 1
    for (uint32_t step = 0; step < own; step++) {
      Acc total = leaves.step(first + ((size_t)(before + step) << STEP_BITS));
      unsigned bit = 0;
#pragma unroll 1
      for (; step >> bit & 1; bit++) total = strake_combine(from_lane(unpaired, bit), total);
      if (lane_id() == bit) unpaired = total;
    }
    if (own >> lane_id() & 1)
      *(lane_id() == level ? &warps[warp] : &trees[STEP_BITS + lane_id()]) = unpaired;

    /* What is short of a step goes to the last warps, which have the least to do. */
    const size_t rest = first + ((size_t)steps << STEP_BITS);
    const unsigned packs = count % (1u << STEP_BITS) >> PACK_BITS, singles = count % Leaves::PACK;
#pragma unroll 1
    for (unsigned row = WARPS - 1 - warp; 32 * row < packs; row += WARPS) {
      const unsigned pack = 32 * row + lane_id();
      join_lanes(leaves.pack(rest + pack * Leaves::PACK, pack < packs),
                 least(packs - 32 * row, 32u), trees + PACK_BITS, &rows[row]);
    }
    if (singles && warp == 0)
      join_lanes(leaves.leaf(rest + packs * Leaves::PACK + lane_id(), lane_id() < singles), singles,
                 trees);
    __syncthreads();

    if (warp == 0) join_lanes(warps[lane_id() % WARPS], steps >> level, trees + STEP_BITS + level);
    if (warp == WARPS - 1 && packs >= 32)
      join_lanes(rows[lane_id()], packs / 32, trees + PACK_BITS + 5);
    __syncthreads();
  }

 private:
  Acc warps[WARPS];
  Acc rows[32];
};
