/* A block reads keys a tile at a time, and makes candidates of those that beat a bound which k
 * items are known to meet. policy/key_codes.h explains codes and ranks.
 *   VECTORS  of 16 bytes, that a thread has of each tile */
constexpr unsigned PACK = 16 / KEY_BYTES, ITEMS = VECTORS * PACK, TILE = THREADS * ITEMS;
constexpr unsigned WARPS = THREADS / 32, CODE_BITS = 8 * sizeof(Code);
static_assert(ITEMS <= 32);

using Key = typename STRAKE_EITHER(KEY_BYTES == 8, uint64_t, Unit<KEY_BYTES>);

DEVICE Code code_of(const strake_top_k_codes &codes, Code key) {
  key <<= CODE_BITS - 8 * KEY_BYTES;
  const Code inverted = -(key >> (CODE_BITS - 1)) & (Code)codes.magnitude;
  return (key ^ inverted) * (Code)codes.factor + (Code)codes.addend;
}

template <bool IS_LAST>
DEVICE Code end_of_ties(const strake_top_k_codes &codes, Code code) {
  const Code zero = codes.zero, zero_span = codes.zero_span;
  const Code nan = codes.nan, nan_span = codes.nan_span;
  if (code - zero <= zero_span) return zero + IS_LAST * zero_span;
  return code - nan <= nan_span ? nan + IS_LAST * nan_span : code;
}

struct Keys {
  const char *data;
  int64_t stride;
  uint32_t count;
};

/* A thread's items. Places wrap round, where an aligned tile starts before the first key. */
struct Tile {
  Code codes[VECTORS][PACK]; /* the worst, where there is no item */
  uint32_t first;            /* the place of codes[0][0] */
  uint32_t waiting;          /* a bit for each item that is not yet a candidate */

  DEVICE uint32_t place(unsigned vector) const { return first + vector * (THREADS * PACK); }

  DEVICE void load_vector(const char *from, unsigned v) {
    const auto keys = load_wide<Pack<Key, PACK>>(from);
#pragma unroll
    for (unsigned i = 0; i < PACK; i++) codes[v][i] = keys.item[i];
  }

  DEVICE void load_whole(const Job &job, Keys keys) {
    const char *from = keys.data + (size_t)first * KEY_BYTES;
#pragma unroll
    for (unsigned v = 0; v < VECTORS; v++) load_vector(from + v * (THREADS * 16), v);
#pragma unroll
    for (unsigned j = 0; j < ITEMS; j++)
      codes[j / PACK][j % PACK] = code_of(job.codes, codes[j / PACK][j % PACK]);
    waiting = ~0u;
  }

  DEVICE void load_ragged(const Job &job, Keys keys) {
    waiting = 0;
#pragma unroll
    for (unsigned v = 0; v < VECTORS; v++) {
      const uint32_t at = place(v);
      if (keys.stride == KEY_BYTES && at < keys.count && keys.count - at >= PACK) {
        load_vector(keys.data + (size_t)at * KEY_BYTES, v);
        waiting |= ((1u << PACK) - 1) << v * PACK;
        continue;
      }
#pragma unroll
      for (unsigned i = 0; i < PACK; i++) {
        codes[v][i] = 0;
        if (at + i >= keys.count) continue;
        codes[v][i] = *(const Key *)(keys.data + (int64_t)(at + i) * keys.stride);
        waiting |= 1u << (v * PACK + i);
      }
    }
#pragma unroll
    for (unsigned j = 0; j < ITEMS; j++) {
      Code &code = codes[j / PACK][j % PACK];
      code = waiting >> j & 1 ? code_of(job.codes, code) : ~(Code)0;
    }
  }

  DEVICE Code best_code(unsigned v) const {
    Code best = codes[v][0];
#pragma unroll
    for (unsigned i = 1; i < PACK; i++) best = least(best, codes[v][i]);
    return best;
  }
};

/* A rank that k <= THREADS of the tile's items meet: each warp vouches for its share of them, with
 * one item from each of its best lanes. */
DEVICE Code bound_within(const Job &job, const Tile &tile) {
  __shared__ Code warp_bounds[WARPS];
  Code own = tile.best_code(0);
#pragma unroll
  for (unsigned v = 1; v < VECTORS; v++) own = least(own, tile.best_code(v));
  uint32_t better = 0;
#pragma unroll
  for (unsigned lane = 0; lane < 32; lane++) better += __shfl_sync(ALL_LANES, own, lane) < own;
  Code bound = warp_reduce(better * WARPS < (uint32_t)job.k ? own : 0,
                           [](Code a, Code b) { return most(a, b); });
  if constexpr (WARPS > 1) {
    if (lane_id() == 0) warp_bounds[threadIdx.x / 32] = bound;
    __syncthreads();
#pragma unroll
    for (unsigned warp = 0; warp < WARPS; warp++) bound = most(bound, warp_bounds[warp]);
  }
  return end_of_ties<false>(job.codes, bound);
}

/* Returns whether an item found no room. */
DEVICE bool offer(const Job &job, Tile &tile, Candidate bound) {
  const bool ties_lose = bound.place < tile.first && (int32_t)tile.first >= 0;
  if (ties_lose && bound.rank == 0) return false;
  const Code cutoff = ties_lose ? bound.rank - 1 : end_of_ties<true>(job.codes, bound.rank);
  bool is_full = false;
#pragma unroll
  for (unsigned v = 0; v < VECTORS; v++) {
    if (tile.best_code(v) > cutoff) continue;
    uint32_t passing = 0;
#pragma unroll
    for (unsigned i = 0; i < PACK; i++) passing |= (uint32_t)(tile.codes[v][i] <= cutoff) << i;
#pragma unroll 1
    for (passing &= tile.waiting >> v * PACK; passing && !is_full; passing &= passing - 1) {
      const uint32_t at = __ffs(passing) - 1;
      Code code = tile.codes[v][0];
#pragma unroll
      for (unsigned i = 1; i < PACK; i++) code = pick(at == i, tile.codes[v][i], code);
      const Candidate each = {end_of_ties<false>(job.codes, code), tile.place(v) + at};
      is_full = !is_better(bound, each) && !Candidates{job.capacity}.add(each);
      if (!is_full) tile.waiting &= ~(1u << (v * PACK + at));
    }
  }
  return is_full;
}

/* The first tile and the last two, so that sorted keys soon give a tight bound. The rest go from
 * the end, in runs of a power of two and in bit-reversed order, which soon comes near any peak. */
DEVICE uint32_t tile_of_turn(uint32_t turn, uint32_t tiles) {
  if (turn < 3) return turn ? tiles - turn : 0;
  const uint32_t rest = tiles - 3, nth = turn - 3, bits = 31 - __clz(rest ^ nth);
  return rest - (nth >> bits << bits | __brev(nth) >> 1 >> (31 - bits));
}

/* Adds at least the best k of fewer than 2^31 keys to the candidates, and ends with a barrier
 * unless there are no keys. */
DEVICE void filter(const Job &job, Keys keys) {
  const bool is_array = keys.stride == KEY_BYTES;
  const uint32_t head = is_array ? (uintptr_t)keys.data % 16 / KEY_BYTES : 0;
  const uint32_t tiles = (head + keys.count + TILE - 1) / TILE, k = job.k;
  const auto start_of = [&](uint32_t turn) { return tile_of_turn(turn, tiles) * TILE - head; };
  const auto is_whole = [&](uint32_t start) {
    return is_array && start < keys.count && keys.count - start >= TILE;
  };
  Candidate bound = worst_candidate();
#pragma unroll 1
  for (uint32_t turn = 0; turn < tiles; turn++) {
    const uint32_t ahead = turn + job.prefetch_tiles;
    if (threadIdx.x == 0 && ahead > turn && ahead < tiles && is_whole(start_of(ahead)))
      prefetch(keys.data + (size_t)start_of(ahead) * KEY_BYTES, TILE * KEY_BYTES + 16);
    Tile tile;
    tile.first = start_of(turn) + threadIdx.x * PACK;
    if (is_whole(start_of(turn)))
      tile.load_whole(job, keys);
    else
      tile.load_ragged(job, keys);
      /* The first tile gives its own bound, as does any that overflows the candidates. */
#pragma unroll 1
    for (uint32_t attempt = turn == 0;; attempt++) {
      if (attempt == 1 && k <= THREADS) {
        const Candidate within = {bound_within(job, tile), ~0u};
        bound = pick(is_better(within, bound), within, bound);
      }
      if (!__syncthreads_or(offer(job, tile, bound))) break;
      const Candidate pruned = prune({job.capacity}, job.capacity, k);
      bound = pick(is_better(pruned, bound), pruned, bound);
    }
  }
}
