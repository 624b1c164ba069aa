/* Runs all the passes of a round, from the lowest place. A block waits only for tiles whose tickets
 * running blocks hold, so any grid and any order of starting make progress.
 *   MAY_ARRANGE  whether `values` are places from sort_arrange.cu, if that made its copy */
constexpr bool CAN_HOLD_TILES = !VALUE_BYTES || VALUE_UNIT == VALUE_BYTES;

DEVICE bool is_clerk() { return threadIdx.x == THREADS - 1; }

/* Its loads start only once the staged tile is written, so they find it in L2. */
DEVICE void prefetch_tile(const Block &block, uint32_t tile) {
  const Shared &s = block.s;
  if (SM < 90 || !(block.job.features & STRAKE_SORT_PREFETCH) || tile >= block.n() / TILE) return;
  const Index first = (Index)tile * TILE;
  if (HAS_RECORDS && s.reads_records)
    return prefetch((Spare{s.from.keys} + first).keys, TILE * sizeof(Item));
  prefetch((s.from + first).keys, TILE * KEY_BYTES);
  if (VALUE_BYTES && !s.makes_indices) prefetch((s.from + first).values, TILE * VALUE_BYTES);
}

/* Two tiles are in flight: one staged in shared memory, and one held. No block waits for another
 * between taking a ticket and publishing that tile's counts, so one late block does not make the
 * next late in turn. Returns how many tiles it wrote. */
template <class Tile>
DEVICE uint32_t run_pass(const Block &block) {
  constexpr bool NEEDS_PROOF = !VALUE_BYTES && !Tile::BY_RANK;
  Shared &s = block.s;
  Tile tile(block);
  const bool is_first_half = block.warp < WARPS / 2;
  for (uint32_t held = uniform(s.ticket), staged = NO_TILE, written = 0;; written++) {
    const bool holds = held < block.tiles();
    if (holds) tile.count(held, staged != NO_TILE);
    __syncthreads();

    Span *const held_span = s.span[written & 1], *const staged_span = s.span[~written & 1];
    bool is_wrong = false;
    if (holds && is_first_half) publish(block, held, held_span);
    if (staged != NO_TILE) {
      if (!is_first_half)
        look_back(block, staged, staged_span);
      else if (NEEDS_PROOF && s.sorted_bits)
        is_wrong = stage_is_out_of_order(s);
    }
    is_wrong = __syncthreads_or(is_wrong);

    if (holds && is_clerk()) prefetch_tile(block, s.ticket = block.take_ticket());
    if (holds && is_first_half) set_cursors(block, held_span);
    if (staged != NO_TILE) {
      if (NEEDS_PROOF && is_wrong)
        repair(block, staged, staged_span);
      else
        write_stage<Tile::BY_RANK>(block, staged);
    }
    __syncthreads();

    if (!holds) return written;
    staged = held;
    held = uniform(s.ticket);
    tile.place(staged, held);
  }
}

/* By the clerk: describes the next pass, takes its first ticket, and waits for the one before. */
DEVICE void start_pass(const Block &block, const strake_sort_round &round) {
  const strake_sort_arguments &job = block.job;
  Shared &s = block.s;
  const uint32_t p = s.started++;
  s.has_ended = p == round.passes;
  if (p == round.passes) return;
  s.number = round.earlier + p;
  const uint32_t ticket = block.take_ticket();
  const uint32_t place = round.place[p], tied_places = MAY_TIE ? job.control->tied_places : 0;
  const bool is_last = p + 1 == round.passes;
  const bool to_output = round.ends_in_output == (round.passes - p) % 2;
  const uint32_t source = p == 0      ? round.source
                          : to_output ? STRAKE_SORT_SPARE
                                      : STRAKE_SORT_OUTPUT;
  const Arrays input = {(char *)job.keys, (char *)job.values},
               spare = {job.spare_keys, job.spare_values};
  const bool has_codes = MAY_TIE || job.order.flip;

  s.from = source == STRAKE_SORT_INPUT   ? input
           : source == STRAKE_SORT_SPARE ? spare
                                         : output_of(job);
  s.to = to_output ? output_of(job) : spare;
  s.reads_records = source == STRAKE_SORT_SPARE;
  s.writes_records = !to_output;
  s.encodes = has_codes && p == 0 && !round.source_is_coded;
  s.decodes = has_codes && is_last && to_output;
  s.makes_indices =
      source == STRAKE_SORT_INPUT && (MAY_ARRANGE ? !job.control->is_arranged : !job.values);
  s.place = place;
  s.by_rank = tied_places >> place & 1;
  if (tied_places) s.distrusts_atomics = true;
  /* A round's first pass has no order to keep. */
  s.sorted_bits = p == 0 || tied_places
                      ? 0
                      : KEY_ONES >> 8 * (PLACES - 1 - place) & KEY_ONES << 8 * round.place[0];
  s.ticket = ticket;
  if (p > 0 && ticket < s.tiles)
    while (load_acquire(job.control->done[s.number - 1]) != s.tiles) continue;
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    strake_kernel(const __grid_constant__ strake_sort_arguments job, uint32_t round_number) {
  extern __shared__ uint4 memory[];
  Shared &s = *(Shared *)memory;
  const Block block = {job, s, lane_id(), uniform(threadIdx.x / 32)};
  if (threadIdx.x < SENTINELS) s.stage[TILE + threadIdx.x].set_key(KEY_ONES);
  wait_for_previous_kernel();
  let_next_kernel_start();
  if (round_number && !job.control->start_over) return;
  if (is_clerk()) {
    s.distrusts_atomics = !(job.features & STRAKE_SORT_ATOMIC_RANKS);
    s.started = 0;
    s.n = limited(job.n, job.limit);
    s.tiles = (s.n + TILE - 1) / TILE;
  }

  for (;;) {
    if (is_clerk()) start_pass(block, job.control->round[round_number]);
    __syncthreads();
    if (s.has_ended) return;
    uint32_t written;
    if constexpr (!CAN_HOLD_TILES)
      written = run_pass<RereadTile>(block);
    else if constexpr (!MAY_TIE)
      written = run_pass<HeldTile>(block);
    else
      written = uniform(s.by_rank) ? run_pass<RereadTile>(block) : run_pass<HeldTile>(block);
    if (is_clerk() && written) {
      __threadfence();
      atomicAdd(job.control->done[s.number], written);
    }
  }
}
