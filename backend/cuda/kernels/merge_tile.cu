/* A tile's keys in shared memory, and each thread's merge of ITEMS of them. That gives an entry for
 * each item that is kept: its offset in the stage, or with CARRIES_KEYS the key itself.
 *   ITEMS         odd, so that the lanes' entries lie in different banks
 *   STAGE_BYTES   room for the tile, two more keys and 64 bytes; at most 64 KiB
 *   STRIDED_KEYS  whether any view of keys has gaps */
constexpr unsigned KEY_BYTES = sizeof(strake_key), KEY_UNIT = widest_unit(alignof(strake_key));
constexpr unsigned TILE_ITEMS = 32 * WARPS * ITEMS;
/* A user's function may be long. */
constexpr unsigned UNROLLED_STEPS = STRAKE_HAS_LESS ? least(ITEMS, 4) : ITEMS;
static_assert(ITEMS < 32 && (TILE_ITEMS + 2) * KEY_BYTES + 64 <= STAGE_BYTES &&
              STAGE_BYTES <= 1 << 16);

using Entry = STRAKE_EITHER(CARRIES_KEYS, strake_key, uint16_t);

/* A tile's part of one array. */
struct Side {
  uint64_t first;
  unsigned count;
  unsigned begin; /* in the stage */

  DEVICE unsigned offset(unsigned i) const { return begin + i * KEY_BYTES; }
  DEVICE unsigned end() const { return offset(count); }
};

struct Tile {
  char *stage;
  Side a, b;

  /* The cuts of unsorted input may cross. The tile then has the right length, of other items. */
  DEVICE Tile(const strake_merge_arguments &job, char *stage, Cut<uint64_t> from, Cut<uint64_t> to)
      : stage(stage) {
    const unsigned count = to.a + to.b - from.a - from.b;
    const unsigned fewest = count - least<uint64_t>(count, job.b_n - from.b);
    const unsigned a_count = most<int64_t>(least<int64_t>(to.a - from.a, count), fewest);
    a = {from.a, a_count, shift_of(job.a_keys, from.a)};
    b = {from.b, count - a_count, (a.end() + 15 & ~15u) + shift_of(job.b_keys, from.b)};
  }

  DEVICE unsigned count() const { return a.count + b.count; }
  DEVICE Held key_at(unsigned offset) const { return hold(*(const strake_key *)(stage + offset)); }

  /* Called by the whole block, which must then synchronise. */
  DEVICE void load(const strake_merge_arguments &job, unsigned warp, uint64_t *barrier) const {
    if constexpr (STRIDED_KEYS) {
      gather(job.a_keys, a);
      gather(job.b_keys, b);
    } else if constexpr (LOAD == LOAD_BULK) {
      if (warp >= 2) return;
      const WarpLoader loader(barrier, 1);
      copy_share<1>(loader, 0, warp ? job.b_keys.data : job.a_keys.data, warp ? job.b_n : job.a_n,
                    pick(warp, b, a));
      loader.wait();
    } else {
      const WarpLoader loader(barrier, 2);
      copy_share<WARPS>(loader, warp, job.a_keys.data, job.a_n, a);
      copy_share<WARPS>(loader, warp, job.b_keys.data, job.b_n, b);
      loader.wait();
    }
  }

  DEVICE Cut<unsigned> cut(unsigned diagonal, const Before &before) const {
    const auto in_a = [&](unsigned i) INLINED { return key_at(a.offset(i)); };
    const auto in_b = [&](unsigned i) INLINED { return key_at(b.offset(i)); };
    const Cut<unsigned> cut = merge_path<1>(in_a, a.count, in_b, b.count, diagonal, before);
    return KEEPS_ALL ? cut : balance<1>(in_a, in_b, b.count, cut, before);
  }

 private:
  static DEVICE unsigned shift_of(const strake_places &keys, uint64_t first) {
    return STRIDED_KEYS ? 0 : ((uintptr_t)keys.data + first * KEY_BYTES) % 16;
  }

  /* The warps' shares meet at multiples of 16 bytes, so none writes into another's. */
  template <unsigned SHARES>
  DEVICE void copy_share(const WarpLoader &loader, unsigned number, const char *keys, uint64_t n,
                         const Side &side) const {
    const unsigned origin = side.begin & ~15u;
    const unsigned share = ((side.end() - origin) / (128 * SHARES) + 1) * 128;
    const unsigned from = most(origin + number * share, side.begin);
    const unsigned to = most(least(origin + (number + 1) * share, side.end()), from);
    loader.copy(stage + (from & ~15u), keys + side.first * KEY_BYTES + (from - side.begin),
                to - from, keys, keys + n * KEY_BYTES);
  }

  DEVICE void gather(const strake_places &keys, const Side &side) const {
    constexpr unsigned UNITS = KEY_BYTES / KEY_UNIT;
#pragma unroll 4
    for (unsigned piece = threadIdx.x; piece < side.count * UNITS; piece += 32 * WARPS)
      ((Unit<KEY_UNIT> *)(stage + side.begin))[piece] =
          ((const Unit<KEY_UNIT> *)&GlobalKeys{keys}[side.first + piece / UNITS])[piece % UNITS];
  }
};

template <class T = Entry>
DEVICE T entry_of(const Held &key, unsigned offset) {
  if constexpr (CARRIES_KEYS)
    return key_of(key);
  else
    return offset;
}

/* Writes ITEMS entries, of which those past the tile's end are junk. It also loads keys past the
 * end of either side, but never compares them. */
DEVICE void merge_all(const Tile &tile, Cut<unsigned> cut, const Before &before, Entry *entries) {
  unsigned at_a = tile.a.offset(cut.a), at_b = tile.b.offset(cut.b);
  Held a = tile.key_at(at_a), b = tile.key_at(at_b);
#pragma unroll(UNROLLED_STEPS)
  for (unsigned k = 0; k < ITEMS; k++) {
    const bool takes_b = at_b < tile.b.end() && (at_a >= tile.a.end() || before(b, a));
    const unsigned at = takes_b ? at_b : at_a;
    const Held next = tile.key_at(at + KEY_BYTES);
    entries[k] = entry_of(pick(takes_b, b, a), at);
    a = pick(takes_b, a, next);
    b = pick(takes_b, next, b);
    if (takes_b)
      at_b += KEY_BYTES;
    else
      at_a += KEY_BYTES;
  }
}

/* A thread's steps in a set operation, a bit for each. One that takes from both sides is a pair. */
struct Steps {
  Cut<unsigned> cut;
  uint32_t took_a = 0, took_b = 0;

  /* Goes on until it has reached `diagonal`, which a pair may straddle. */
  DEVICE Steps(const Tile &tile, Cut<unsigned> cut, unsigned diagonal, const Before &before)
      : cut(cut) {
    const unsigned stop = tile.a.begin + tile.b.offset(diagonal);
    unsigned at_a = tile.a.offset(cut.a), at_b = tile.b.offset(cut.b);
    Held a = tile.key_at(at_a), b = tile.key_at(at_b);
    /* Unrolled any further, the tests of all steps are kept until the end, and spill. */
#pragma unroll 3
    for (uint32_t k = 0, bit = 1; k < ITEMS; k++, bit *= 2) {
      const bool has_a = at_a < tile.a.end(), has_b = at_b < tile.b.end();
      /* Ranks of junk compare harmlessly, and without a branch. */
      const bool compares = !STRAKE_HAS_LESS || (has_a && has_b);
      const bool a_is_less = compares && before(a, b), b_is_less = compares && before(b, a);
      const bool goes_on = at_a + at_b < stop;
      const bool takes_a = goes_on & has_a & !(has_b & b_is_less);
      const bool takes_b = goes_on & has_b & !(has_a & a_is_less);
      if (takes_a) took_a |= bit, a = tile.key_at(at_a += KEY_BYTES);
      if (takes_b) took_b |= bit, b = tile.key_at(at_b += KEY_BYTES);
    }
  }

  DEVICE uint32_t kept() const {
    return (KEEPS & STRAKE_KEEPS_A ? took_a & ~took_b : 0) |
           (KEEPS & STRAKE_KEEPS_B ? took_b & ~took_a : 0) |
           (KEEPS & STRAKE_KEEPS_PAIR ? took_a & took_b : 0);
  }

  DEVICE void write_entries(const Tile &tile, uint16_t *entries) const {
    const uint32_t is_kept = kept();
    unsigned at_a = tile.a.offset(cut.a), at_b = tile.b.offset(cut.b);
#pragma unroll
    for (unsigned k = 0; k < ITEMS; k++) {
      const bool is_from_a = took_a & 1u << k;
      if (is_kept & 1u << k) *entries++ = is_from_a || !(KEEPS & STRAKE_KEEPS_B) ? at_a : at_b;
      if (is_from_a) at_a += KEY_BYTES;
      if (took_b & 1u << k) at_b += KEY_BYTES;
    }
  }
};
