/* What a search's two kernels share.
 *   LOWER_BYTES, UPPER_BYTES  of each output's integers; 0 if it is not wanted
 *   NEEDLES_ARE_INDICES
 *   IS_STRIDED                whether any view has gaps
 *   IS_WIDE                   whether places among the sorted keys need 64 bits
 *   SAMPLE_GAP                how many keys each sample stands for; 0 if there are no samples */
using Place = STRAKE_EITHER(IS_WIDE, uint64_t, uint32_t);

/* Whether the first and the last bound that is wanted is an upper bound. */
constexpr bool FIRST_IS_UPPER = !LOWER_BYTES, LAST_IS_UPPER = UPPER_BYTES != 0;

/* A stride that the compiler knows saves a multiplication for each item. */
DEVICE strake_places places_of(const strake_places &given, unsigned bytes) {
  return {given.data, IS_STRIDED ? given.stride : bytes};
}

struct Search {
  const strake_search_arguments &job;
  const Before before;
  const size_t n = job.limit.bytes ? limited(job.n, job.limit) : job.n;
  const Place sorted_n =
      job.sorted_limit.bytes ? limited(job.sorted_n, job.sorted_limit) : job.sorted_n;
  const GlobalKeys sorted = {places_of(job.sorted, sizeof(strake_key))};

  /* Needle first + offset. An index that no key could equal has a place of its own, which the store
   * sees to. */
  DEVICE Held needle(size_t first, unsigned offset) const {
#if NEEDLES_ARE_INDICES
    return hold((strake_key)least(first + offset, job.most_key));
#else
    return GlobalKeys{places_of(job.needles, sizeof(strake_key))}.from(first)(offset);
#endif
  }

  /* Past the end it is the last. */
  DEVICE Held needle(size_t i) const { return needle(least(i, n - 1), 0); }

  /* Whether the key counts towards the needle's bound. */
  template <bool IS_UPPER>
  DEVICE bool counts(const Held &key, const Held &needle) const {
    return IS_UPPER ? !before(needle, key) : before(key, needle);
  }

  template <unsigned LANES, bool IS_UPPER>
  DEVICE Place bound(const Held &needle) const {
    return partition_point<LANES, Place>(
        0, sorted_n, [&](Place i) INLINED { return counts<IS_UPPER>(sorted(i), needle); });
  }

  template <unsigned LANES>
  DEVICE Place upper_from(Place lower, const Held &needle) const {
    return lower + count_while<LANES, size_t>(sorted_n - lower, [&](size_t k) INLINED {
             return counts<true>(sorted(lower + k), needle);
           });
  }
};
