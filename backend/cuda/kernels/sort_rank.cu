/* Two ways to count a tile's digits and then move its items into the stage, in order of digit.
 *   SCRAMBLES  for tests: act as if a warp's atomics ran in another order */
enum Ranking {
  BY_ATOMICS, /* fastest, but stable only if atomics run in lane order, so it is proved */
  BY_BALLOTS, /* stable, at a fixed cost */
  BY_MATCH    /* stable, and cheap when a warp sees few digits */
};

/* A row's claim on places in the stage. */
struct Claim {
  uint32_t first, ahead, leader;

  /* The last of the lanes with the same digit moves the cursor. The others add to a dummy, since a
   * branch costs more. */
  DEVICE void make(uint32_t *cursor, uint32_t digit, uint32_t same) {
    leader = highest_lane(same);
    ahead = __popc(same & lower_lanes()) * sizeof(Item);
    first = atomicAdd(cursor + (leader == lane_id() ? digit : BINS + lane_id()),
                      ahead + (uint32_t)sizeof(Item));
  }

  DEVICE uint32_t offset() const { return __shfl_sync(ALL_LANES, first, leader) + ahead; }
};

DEVICE void put_in_stage(Shared &s, uint32_t offset, const Item &item) {
  *(Item *)((char *)s.stage + offset) = item;
}

/* Holds a tile in registers, and goes by the digits of the codes. */
class HeldTile {
 public:
  static constexpr bool BY_RANK = false;

  DEVICE HeldTile(const Block &block) : block(block), s(block.s) {}

  /* `is_loaded` says that place() was told of this tile. */
  DEVICE void count(uint32_t tile, bool is_loaded) {
    if (!is_loaded || !block.is_whole(tile)) {
      if (HAS_RECORDS && s.reads_records)
        load<HAS_RECORDS>(tile);
      else
        load<false>(tile);
    }
    if (s.encodes)
#pragma unroll
      for (Item &each : item) each.set_key(encode(block.job.order, each.key()));
    if (VALUE_BYTES && s.makes_indices)
#pragma unroll
      for (int j = 0; j < ITEMS; j++) item[j].set_value(block.first_of_thread(tile) + 32 * j);

    const uint32_t place = s.place;
    block.clear_counts();
#pragma unroll
    for (const Item &each : item) atomicAdd(s.cursor[block.warp] + digit(each.key(), place), 1u);
    how = choose_ranking(tile, place);
  }

  DEVICE void place(uint32_t, uint32_t next) {
    if (HAS_RECORDS && s.reads_records)
      place_from<HAS_RECORDS>(next);
    else
      place_from<false>(next);
  }

 private:
  const Block &block;
  Shared &s;
  Item item[ITEMS];
  Ranking how = BY_BALLOTS;

  /* Loads that are not needed read the control block, since a condition would make them wait. */
  template <bool RECORDS>
  DEVICE Items<RECORDS> source(uint32_t tile, bool is_needed) const {
    static_assert(SHARE * most<size_t>(sizeof(Item), VALUE_BYTES) <= STRAKE_SORT_CONTROL_BYTES);
    char *const junk = (char *)block.job.control;
    Items<RECORDS> from = {junk, junk};
    if (is_needed) from = Items<RECORDS>{s.from.keys, s.from.values} + block.first_of_thread(tile);
    if (VALUE_BYTES && !RECORDS && s.makes_indices) from.values = junk;
    return from;
  }

  /* The padding of a partial tile sorts last, and is never written. */
  template <bool RECORDS>
  DEVICE void load(uint32_t tile) {
    const Items<RECORDS> from = source<RECORDS>(tile, true);
    const int left = block.items_in(tile) - (block.warp * SHARE + block.lane);
    const Key padding = s.encodes ? decode(block.job.order, KEY_ONES) : KEY_ONES;
#pragma unroll
    for (int j = 0; j < ITEMS; j++) item[j] = (from + 32 * j).load_when(32 * j < left, padding);
  }

  /* From four sample rows. Atomics on one bank take turns, so it is banks that are compared. */
  DEVICE Ranking choose_ranking(uint32_t tile, uint32_t place) const {
    uint32_t tally = 0;
#pragma unroll
    for (int j = 0; j < 4; j++) {
      const uint32_t own = digit(item[j * (ITEMS - 1) / 3].key(), place), apart = j ? 2 << j : 1;
      if (!VALUE_BYTES) tally += (own ^ __shfl_sync(ALL_LANES, own, block.lane + apart)) % 32 == 0;
      tally += (own != __shfl_up_sync(ALL_LANES, own, 1)) << 8;
    }
    tally = warp_sum(tally);
    const uint32_t same_bank = tally & 255, changes = tally >> 8; /* 4 and 124 for random digits */
    const bool is_padded = block.items_in(tile) < (block.warp + 1) * SHARE;
    if (!VALUE_BYTES && same_bank < 16 && !is_padded && !s.distrusts_atomics) return BY_ATOMICS;
    return changes < 12 ? BY_MATCH : BY_BALLOTS;
  }

  template <bool RECORDS>
  DEVICE void place_from(uint32_t next) {
    if (!VALUE_BYTES && how == BY_ATOMICS)
      place_by<BY_ATOMICS, RECORDS>(next);
    else if (how == BY_MATCH)
      place_by<BY_MATCH, RECORDS>(next);
    else
      place_by<BY_BALLOTS, RECORDS>(next);
  }

  /* Each register, once it is free, starts to load the next tile. */
  template <Ranking HOW, bool RECORDS>
  DEVICE void place_by(uint32_t next) {
    constexpr int BATCH = HOW == BY_ATOMICS ? 8 : 4;
    const Items<RECORDS> from = source<RECORDS>(next, block.is_whole(next));
    const uint32_t place = s.place;
    uint32_t *const cursor = s.cursor[block.warp];
#pragma unroll
    for (int base = 0; base < ITEMS; base += BATCH) {
      Claim claim[BATCH];
#pragma unroll
      for (int j = base; j < least(base + BATCH, ITEMS); j++) {
        if (SCRAMBLES && HOW == BY_ATOMICS)
          item[j].set_key(__shfl_xor_sync(ALL_LANES, item[j].key(), 31));
        const uint32_t own = digit(item[j].key(), place);
        if constexpr (HOW == BY_ATOMICS)
          claim[j - base].first = atomicAdd(cursor + own, (uint32_t)sizeof(Item));
        else
          claim[j - base].make(
              cursor, own,
              HOW == BY_MATCH ? __match_any_sync(ALL_LANES, own) : lanes_with_byte(own));
        __syncwarp();
      }
#pragma unroll
      for (int j = base; j < least(base + BATCH, ITEMS); j++)
        put_in_stage(s, HOW == BY_ATOMICS ? claim[j - base].first : claim[j - base].offset(),
                     item[j]);
#pragma unroll
      for (int j = base; j < least(base + BATCH, ITEMS); j++) item[j] = (from + 32 * j).load();
    }
  }
};

/* Goes by the digits of the ranks, and takes values of any shape. It reads a tile twice, in rolled
 * loops, so that it adds little to the time to compile. */
class RereadTile {
 public:
  static constexpr bool BY_RANK = true;

  DEVICE RereadTile(const Block &block) : block(block), s(block.s) {}

  DEVICE void count(uint32_t tile, bool) const {
    block.clear_counts();
    for_each_row(tile, [&](const Item &, uint32_t own, bool is_real) INLINED {
      atomicAdd(s.cursor[block.warp] + (is_real ? own : BINS + block.lane), 1u);
    });
  }

  /* Lanes past the end follow the real ones of the last row, so they displace none. */
  DEVICE void place(uint32_t tile, uint32_t) const {
    for_each_row(tile, [&](const Item &item, uint32_t own, bool is_real) INLINED {
      Claim claim;
      claim.make(s.cursor[block.warp], own, lanes_with_byte(own));
      __syncwarp();
      const uint32_t offset = claim.offset();
      if (is_real) put_in_stage(s, offset, item);
    });
  }

 private:
  const Block &block;
  Shared &s;

  template <class Visit>
  DEVICE void for_each_row(uint32_t tile, const Visit &visit) const {
    constexpr int BATCH = VALUE_BYTES && VALUE_UNIT != VALUE_BYTES ? 2 : 8;
    const int count = uniform(least<int>(block.items_in(tile) - block.warp * SHARE, SHARE));
    const Index first = (Index)tile * TILE + block.warp * SHARE;
#pragma unroll 1
    for (int at = block.lane; at < count + (int)block.lane; at += 32 * BATCH) {
      Item items[BATCH];
      block.read_all(items, [&](int j) INLINED { return first + least(at + 32 * j, count - 1); });
#pragma unroll
      for (int j = 0; j < BATCH; j++)
        visit(items[j], block.digit_of_rank(items[j]), at + 32 * j < count);
    }
  }
};
