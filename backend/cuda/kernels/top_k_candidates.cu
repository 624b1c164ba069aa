/* The items that a block has found that may be among the best k. They are in shared memory, in no
 * order. Every function here that has a barrier ends with one. */
constexpr unsigned DIGITS = 256, COUNTED_SORT_ITEMS = least(THREADS, 128);

/* The lesser rank is better, and then the lesser place, so no two candidates are equal. */
struct Candidate {
  Code rank;
  uint32_t place;
};

DEVICE bool is_better(Candidate a, Candidate b) {
  return a.rank < b.rank | (a.rank == b.rank & a.place < b.place);
}

DEVICE Candidate worst_candidate() { return {~(Code)0, ~0u}; }

struct Tally {
  alignas(16) uint32_t digit_counts[DIGITS];
  uint32_t digit, wanted, tied; /* from one step of the selection */
  uint32_t count;               /* of candidates, with those that found no room */
};
__shared__ Tally tally;
extern __shared__ uint64_t candidate_words[];

struct Candidates {
  uint32_t capacity;

  DEVICE Code *ranks() const { return (Code *)candidate_words; }
  DEVICE uint32_t *places() const { return (uint32_t *)(ranks() + capacity); }
  DEVICE Candidate operator[](uint32_t i) const { return {ranks()[i], places()[i]}; }
  DEVICE void set(uint32_t i, Candidate candidate) const {
    ranks()[i] = candidate.rank;
    places()[i] = candidate.place;
  }

  DEVICE bool add(Candidate candidate) const {
    const uint32_t i = atomicAdd(&tally.count, 1);
    if (i < capacity) set(i, candidate);
    return i < capacity;
  }
};

/* One warp finds the digit of the wanted-th best, counting from 1, and clears the counts. */
DEVICE void choose_digit(uint32_t wanted) {
  using Counts = Pack<uint32_t, DIGITS / 32>;
  uint32_t *first = tally.digit_counts + lane_id() * (DIGITS / 32);
  const Counts counts = load_wide<Counts>(first);
  store_wide(first, Counts{});
  uint32_t sum = 0;
#pragma unroll
  for (uint32_t count : counts.item) sum += count;
  uint32_t before = warp_inclusive_sum(sum) - sum;
#pragma unroll
  for (unsigned i = 0; i < DIGITS / 32; i++) {
    if (before < wanted && wanted <= before + counts.item[i]) {
      tally.digit = lane_id() * (DIGITS / 32) + i;
      tally.wanted = wanted - before;
      tally.tied = counts.item[i];
    }
    before += counts.item[i];
  }
}

/* A bound that exactly k of the candidates do not exceed: a radix selection, through the rank's
 * bytes and then the place's, which stops once all that share the digits so far are wanted. */
DEVICE Candidate find_bound(Candidates candidates, uint32_t count, uint32_t k) {
  Candidate prefix = {0, 0}, known = {0, 0};
#pragma unroll 1
  for (uint32_t wanted = k, bits = 8 * sizeof(Code) + 32; bits; wanted = tally.wanted) {
    bits -= 8;
    const bool is_in_rank = bits >= 32;
    const uint32_t shift = is_in_rank ? bits - 32 : bits;
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < count; i += THREADS) {
      const Candidate each = candidates[i];
      const uint32_t digit = (is_in_rank ? each.rank : each.place) >> shift & (DIGITS - 1);
      if ((each.rank & known.rank) == prefix.rank && (each.place & known.place) == prefix.place)
        atomicAdd(&tally.digit_counts[digit], 1);
    }
    __syncthreads();
    if (threadIdx.x < 32) choose_digit(wanted);
    __syncthreads();
    if (is_in_rank) {
      prefix.rank |= (Code)tally.digit << shift;
      known.rank |= (Code)(DIGITS - 1) << shift;
    } else {
      prefix.place |= tally.digit << shift;
      known.place |= (DIGITS - 1) << shift;
    }
    if (tally.tied == tally.wanted) break;
  }
  return {prefix.rank | ~known.rank, prefix.place | ~known.place};
}

/* Keeps the best k of count > k, and returns their bound. */
DEVICE Candidate prune(Candidates candidates, uint32_t count, uint32_t k) {
  const Candidate bound = find_bound(candidates, count, k);
  if (threadIdx.x == 0) tally.count = 0;
    /* A round writes only over what it, or an earlier one, has read. */
#pragma unroll 1
  for (uint32_t first = 0; first < count; first += THREADS) {
    const uint32_t i = first + threadIdx.x;
    Candidate each = {};
    if (i < count) each = candidates[i];
    __syncthreads();
    if (i < count && !is_better(bound, each)) candidates.add(each);
  }
  __syncthreads();
  return bound;
}

DEVICE void sort_by_counting(Candidates candidates, uint32_t count) {
  Candidate own = {};
  uint32_t better = 0;
  if (threadIdx.x < count) {
    own = candidates[threadIdx.x];
#pragma unroll 4
    for (uint32_t i = 0; i < count; i++) better += is_better(candidates[i], own);
  }
  __syncthreads();
  if (threadIdx.x < count) candidates.set(better, own);
  __syncthreads();
}

/* A bitonic network in which every exchange puts the better first, so it needs no padding. */
DEVICE void sort_by_network(Candidates candidates, uint32_t count) {
#pragma unroll 1
  for (uint32_t run = 1; run < count; run *= 2)
#pragma unroll 1
    for (uint32_t step = run; step; step /= 2) {
#pragma unroll 1
      for (uint32_t pair = threadIdx.x;; pair += THREADS) {
        const uint32_t low = 2 * pair - (pair & (step - 1));
        const uint32_t high = low ^ (step == run ? 2 * step - 1 : step);
        if (low >= count) break;
        if (high >= count) continue;
        const Candidate first = candidates[low], second = candidates[high];
        if (is_better(first, second)) continue;
        candidates.set(low, second);
        candidates.set(high, first);
      }
      __syncthreads();
    }
}

/* Leaves the best k first, in order or else by place, and returns how many there are. */
DEVICE uint32_t settle(Candidates candidates, uint32_t k, bool by_place) {
  uint32_t count = tally.count;
  if (count > most(k, COUNTED_SORT_ITEMS)) {
    prune(candidates, count, k);
    count = k;
  }
#pragma unroll 1
  for (bool is_last = false; !is_last; count = least(count, k)) {
    is_last = !by_place || count <= k;
    if (is_last && by_place) {
#pragma unroll 1
      for (uint32_t i = threadIdx.x; i < count; i += THREADS) candidates.ranks()[i] = 0;
      __syncthreads();
    }
    if (count <= COUNTED_SORT_ITEMS)
      sort_by_counting(candidates, count);
    else
      sort_by_network(candidates, count);
  }
  return count;
}
