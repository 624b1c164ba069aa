/* The totals of the runs in a warp's stage, in the fixed order.
 *
 * A scan sweeps up and then down. Here only the prefixes at the heads are wanted, so there is no
 * sweep down. The sweep up leaves each place with the total of the largest aligned block that ends
 * there, from that block's last break. A run's total then folds the few blocks that cover it.
 *   IS_ENCODING  whether an integer sum's items are all one value, so that lengths give totals */

/* A lane's runs, at places [start, end). They are worked on together, to hide shared memory's
 * latency. */
template <unsigned COUNT>
struct RunBatch {
  unsigned start[COUNT], end[COUNT];
  bool exists[COUNT];
};

/* Keeps words in registers. The compiler would rather work them out twice. */
template <class T>
DEVICE void pin(T &words) {
#pragma unroll
  for (unsigned i = 0; i < sizeof words / 4; i++) {
    uint32_t word;
    memcpy(&word, (char *)&words + 4 * i, 4);
    asm volatile("" : "+r"(word));
    memcpy((char *)&words + 4 * i, &word, 4);
  }
}

#if IS_ENCODING
struct RunTotals {
  const WarpStage &stage;
  strake_acc empty;

  /* Returns what sweep_up_lanes does, for the thread's items. */
  DEVICE Node sweep_up(uint32_t heads, uint32_t breaks) const {
    const strake_acc total = times(breaks ? ITEMS - highest_lane(breaks) : ITEMS);
    return sweep_up_lanes<32>(Node{breaks ? strake_combine(empty, total) : total, breaks != 0});
  }

  /* Comes before `total`, for the same runs. */
  template <unsigned COUNT>
  DEVICE void fold(const RunBatch<COUNT> &) const {}

  DEVICE Acc total(unsigned start, unsigned end) const {
    return strake_combine(empty, times(end - start));
  }

  /* For the run that starts in an earlier warp, where its total so far is `prefix`. */
  DEVICE Acc first_total(const Acc &prefix, unsigned end) const {
    return strake_combine(prefix, times(end));
  }

  DEVICE strake_acc times(unsigned count) const {
    return (uint64_t)strake_map(stage.views.read(0)) * count;
  }
};
#else
template <unsigned COUNT>
DEVICE void sweep_up_registers(Acc (&items)[COUNT], uint32_t breaks, unsigned leaf_items) {
#pragma unroll
  for (unsigned half = 1; half < COUNT; half *= 2)
#pragma unroll
    for (unsigned end = 2 * half; end <= COUNT; end += 2 * half)
      if (!(breaks & (1u << half * leaf_items) - 1 << (end - half) * leaf_items))
        combine_items(items[end - half - 1], items[end - 1]);
}

/* The functions are as above. */
struct RunTotals {
  const WarpStage &stage;
  const Acc &empty;

  DEVICE Node sweep_up(uint32_t heads, uint32_t breaks) const {
    map_items(stage);
    strake_acc *own = stage.items() + lane_id() * ITEMS;
    constexpr unsigned LENGTH = 16 / widest_unit(sizeof(Acc));
    constexpr bool FITS =
        16 % sizeof(Acc) == 0 || (sizeof(Acc) % 4 == 0 && ITEMS * sizeof(Acc) <= 256);
    if constexpr (!IS_LARGE && FITS && ITEMS >= LENGTH)
      return sweep_up_vectors<LENGTH>(own, heads, breaks);
    else
      return sweep_up_singly(own, heads, breaks);
  }

  /* A run's first block is the one that holds its head. Its total takes its last place. */
  template <unsigned COUNT>
  DEVICE void fold(const RunBatch<COUNT> &runs) const {
    static_assert(COUNT == 1 || sizeof(Acc) <= SPARE_BYTES);
    Acc totals[COUNT];
    unsigned rests[COUNT], any = 0;
#pragma unroll
    for (unsigned k = 0; k < COUNT; k++) {
      const unsigned end = runs.end[k];
      rests[k] = end & (1u << highest_lane(end ^ runs.start[k])) - 1 & -(unsigned)runs.exists[k];
      if (runs.exists[k]) copy_item(&totals[k], stage.items() + end - 1 - rests[k]);
      any |= rests[k];
    }
#pragma unroll 1
    while (any) {
      any = 0;
      Acc blocks[COUNT];
      bool has_block[COUNT];
#pragma unroll
      for (unsigned k = 0; k < COUNT; k++) {
        has_block[k] = rests[k];
        /* To spare a branch, a lane with no run reads the spare bytes after the items. */
        take_block(blocks[k], runs.exists[k] ? runs.end[k] : WARP_ITEMS + 1, rests[k]);
        any |= rests[k];
      }
#pragma unroll
      for (unsigned k = 0; k < COUNT; k++)
        if (has_block[k]) combine_items(totals[k], blocks[k]), totals[k] = blocks[k];
    }
#pragma unroll
    for (unsigned k = 0; k < COUNT; k++)
      if (runs.exists[k]) copy_item(stage.items() + runs.end[k] - 1, &totals[k]);
  }

  DEVICE Acc total(unsigned, unsigned end) const {
    Acc total;
    copy_item(&total, stage.items() + end - 1);
    return total;
  }

  DEVICE Acc first_total(Acc total, unsigned end) const {
#pragma unroll 1
    for (unsigned rest = end; rest;) {
      Acc block;
      take_block(block, end, rest);
      combine_items(total, block);
      total = block;
    }
    return total;
  }

  /* The first block of the `rest` places before `end`, which have no break. Junk if there are none.
   */
  DEVICE void take_block(Acc &block, unsigned end, unsigned &rest) const {
    rest &= ~(1u << highest_lane(rest | 1));
    copy_item(&block, stage.items() + end - 1 - rest);
  }

  /* To spread the lanes over the banks, step s visits vector s ^ swizzle. */
  template <unsigned LENGTH>
  DEVICE Node sweep_up_vectors(strake_acc *own, uint32_t heads, uint32_t breaks) const {
    constexpr unsigned VECTORS = ITEMS / LENGTH;
    const unsigned swizzle = lane_id() % 8 * least(VECTORS, 8u) / 8;
    Pack<Acc, LENGTH> vectors[VECTORS];
    Acc totals[VECTORS];
#pragma unroll
    for (unsigned step = 0; step < VECTORS; step++) {
      const unsigned at = (step ^ swizzle) * LENGTH;
      auto &items = (vectors[step] = load_wide<Pack<Acc, LENGTH> >(own + at)).item;
#pragma unroll
      for (unsigned i = 0; i < LENGTH; i++)
        if (STRAKE_HAS_INIT && heads >> at & 1u << i) combine_items(empty, items[i]);
      sweep_up_registers(items, breaks >> at, 1);
      pin(vectors[step]);
      totals[step] = items[LENGTH - 1];
    }
    swap_registers(totals, swizzle);
    sweep_up_registers(totals, breaks, LENGTH);
    pin(totals);
    const Node swept = sweep_up_lanes<32>(Node{totals[VECTORS - 1], breaks != 0});
    totals[VECTORS - 1] = swept.value;
    swap_registers(totals, swizzle);
#pragma unroll
    for (unsigned step = 0; step < VECTORS; step++) {
      vectors[step].item[LENGTH - 1] = totals[step];
      store_wide(own + (step ^ swizzle) * LENGTH, vectors[step]);
    }
    return swept;
  }

  DEVICE Node sweep_up_singly(strake_acc *own, uint32_t heads, uint32_t breaks) const {
    Acc block, earlier;
#pragma unroll 1
    for (unsigned end = 1; end <= ITEMS; end++) {
      copy_item(&block, own + end - 1);
      if (STRAKE_HAS_INIT && heads >> (end - 1) & 1) combine_items(empty, block);
#pragma unroll 1
      for (unsigned half = 1; !(end & half) && !(breaks >> (end - half) & (1u << half) - 1);
           half *= 2) {
        copy_item(&earlier, own + end - half - 1);
        combine_items(earlier, block);
      }
      copy_item(own + end - 1, &block);
    }
    const Node swept = sweep_up_lanes<32>(Node{block, breaks != 0});
    copy_item(own + ITEMS - 1, &swept.value);
    return swept;
  }
};
#endif
