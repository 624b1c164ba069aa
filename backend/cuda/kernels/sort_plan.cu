/* From the counts of each place's digits to the passes. Places on which all keys agree are dropped.
 * For keys that look random, the low places may be left to a shortcut. That is a guess, from the
 * counts and a sample: if it is wrong the shortcut gives up, and round 1 sorts in full. */

/* Planning for this many in a window leaves six standard deviations of room. */
constexpr unsigned WINDOW_ROOM = STRAKE_WINDOW_THREADS * STRAKE_WINDOW_ITEMS, WINDOW_TARGET = 4200;

/* With fewer keys, a sample would cost more than the wrong guesses that it saves. */
constexpr unsigned SAMPLED_FROM = 1 << 22;

struct Place {
  Index fullest;        /* the largest count */
  uint32_t least, most; /* digits that occur */
  /* Of neighbouring counts: 1 for random keys, and about r if each prefix comes r times. */
  float roughness;
};

/* A warp turns one place's counts into starts. */
DEVICE Place survey(uint64_t *bins, Index n) {
  const uint32_t first = 8 * lane_id();
  Index count[8], sum = 0, fullest = 0;
  uint32_t lowest = BINS - 1, highest = 0;
  float steps = 0;
#pragma unroll
  for (int j = 0; j < 8; j++) count[j] = load_relaxed(bins + first + j);
#pragma unroll
  for (int j = 0; j < 8; j++) {
    sum += count[j];
    fullest = most(fullest, count[j]);
    if (count[j]) lowest = least(lowest, first + j), highest = first + j;
    const float step = j ? (int)(count[j] - count[j - 1]) : 0;
    steps += step * step;
  }
  Index start = warp_inclusive_sum(sum) - sum;
#pragma unroll
  for (int j = 0; j < 8; j++) bins[first + j] = start, start += count[j];
  return {warp_reduce(fullest, [](Index a, Index b) { return most(a, b); }), ~warp_most(~lowest),
          warp_most(highest),
          warp_reduce(steps, [](float a, float b) { return a + b; }) / (1.75f * n)};
}

struct Planner {
  const strake_sort_arguments &job;
  const Place *at;
  Index n;
  int top = PLACES - 1; /* the highest place that varies */

  DEVICE bool varies(int place) const { return at[place].fullest != n; }
  DEVICE float share_of_fullest(int place) const { return (float)at[place].fullest / n; }

  /* The shortcuts take the places to be independent. */
  DEVICE bool is_clustered(float agreement) const {
    return agreement >
           4 * share_of_fullest(top) * share_of_fullest(top - 1) * share_of_fullest(top - 2);
  }

  /* How many values the places from `low` up can take, and the least code with any of them. */
  DEVICE uint32_t prefixes_from(int low) const {
    return (at[top].most - at[top].least + 1) << 8 * (top - low);
  }
  DEVICE uint64_t least_code() const {
    uint64_t code = 0;
    for (int place = top; place < PLACES; place++) code |= (uint64_t)at[place].least << 8 * place;
    return code;
  }

  /* Sorting by the top one to three places must cut the keys into well filled windows. Returns the
   * lowest of them, or 0. */
  DEVICE int plan_windows(strake_sort_round &round) const {
    if (top < 2 || at[top - 1].roughness > 2) return 0;
    float run = at[top].fullest; /* the most keys that share the sorted places */
    int low = top;
    if (run > WINDOW_ROOM)
      while (run > WINDOW_TARGET && low >= 2) run *= share_of_fullest(--low);
    if (low < 2 || top - low > 2 || 8 * low > job.window_bits) return 0;
    if (most(at[low - 1].fullest, at[low - 2].fullest) > n / 128 + 32) return 0;
    const uint32_t prefixes = prefixes_from(low);
    const uint32_t widest = least(prefixes, 1u << least(job.window_bits - 8 * low, 31u));
    round.group = least(most((uint32_t)(WINDOW_TARGET / run), 1u), widest);
    round.windows = (prefixes - 1) / round.group + 1;
    /* A window costs much the same however full it is, and must beat the passes that it saves. */
    if (round.windows > n / (low > 2 ? 1500 : 2200) + 2) return 0;
    round.base = least_code();
    return low;
  }

  /* Takes places from the top until a key can expect under 1.5 others that agree on them. The ties
   * are ordered from the spare buffer, where a sort in place is only after an odd number. */
  DEVICE int plan_ties() const {
    float mates = n, roughness = 1e30f;
    int low = 0, taken = 0, saved = 0;
    for (int place = top; place >= 0; place--) {
      if (!varies(place)) continue;
      if (mates < 1.5f && (!job.is_in_place || taken % 2)) {
        saved++;
      } else {
        mates *= share_of_fullest(place);
        roughness = least(roughness, at[place].roughness);
        low = place;
        taken++;
      }
    }
    return roughness > 2 || saved < 3 ? 0 : low;
  }

  /* How far the fullest bin is above an even share. */
  DEVICE float excess(int place) const {
    return at[place].fullest - (float)n / (at[place].most - at[place].least + 1);
  }

  /* Buckets save the first of three passes. A crowd in one of them shows in both other places. */
  DEVICE bool suits_buckets() const {
    if (top != 2 || !varies(0) || !varies(1)) return false;
    const float fullest = at[2].fullest * share_of_fullest(1) + least(excess(1), excess(2));
    return fullest <= STRAKE_BUCKET_ROOM && prefixes_from(1) <= n / STRAKE_BUCKET_LEAST_MEAN;
  }

  /* A bit for each place from `lowest` up that needs a pass. Equal keys still need one, to reach
   * the output. */
  DEVICE uint32_t places_from(int lowest) const {
    uint32_t places = 0;
    for (int place = lowest; place < PLACES; place++) places |= varies(place) << place;
    return most(places, 1u);
  }

  /* The first pass cannot write what it reads. If it would, it runs twice, to no harm. */
  DEVICE uint32_t list_passes(uint32_t places, uint32_t source, bool ends_in_output,
                              strake_sort_round &round) const {
    const bool starts_to_output = ends_in_output == __popc(places) % 2;
    const bool reads_output =
        source == STRAKE_SORT_OUTPUT || (source == STRAKE_SORT_INPUT && job.is_in_place);
    uint32_t count = 0;
    if (starts_to_output ? reads_output : source == STRAKE_SORT_SPARE)
      round.place[count++] = __ffs(places) - 1;
    for (; places; places &= places - 1) round.place[count++] = __ffs(places) - 1;
    round.source = source;
    round.source_is_coded = source == STRAKE_SORT_SPARE;
    round.ends_in_output = ends_in_output;
    return round.passes = count;
  }

  /* Sets the round's `finish`, and returns the lowest place that its passes must sort. */
  DEVICE int choose_shortcut(uint32_t features, strake_sort_round &round) const {
    int lowest = 0;
    round.finish = 0;
    if (features & STRAKE_SORT_WINDOWS && (lowest = plan_windows(round))) {
      round.finish = STRAKE_SORT_WINDOWS;
    } else if (features & STRAKE_SORT_TIES && (lowest = plan_ties())) {
      round.finish = STRAKE_SORT_TIES;
    } else if (features & STRAKE_SORT_BUCKETS && suits_buckets()) {
      round.finish = STRAKE_SORT_BUCKETS;
      round.windows = prefixes_from(lowest = 1);
      round.group = 1;
      round.base = least_code();
    }
    return lowest;
  }

  /* Called by a whole block. */
  DEVICE bool sample_refutes(uint32_t features, SampleTable &table) const {
    strake_sort_round guess;
    if (top < 2 || n < SAMPLED_FROM || !choose_shortcut(features, guess)) return false;
    const bool has_buckets = guess.finish == STRAKE_SORT_BUCKETS;
    const float agreement = sample_agreement(job, n, has_buckets ? 1 : top - 2, table);
    return has_buckets ? agreement * n > STRAKE_BUCKET_ROOM : is_clustered(agreement);
  }

  DEVICE void plan(uint32_t features, strake_sort_round *rounds) const {
    const int lowest = choose_shortcut(features, rounds[0]);
    const uint32_t finish = rounds[0].finish;
    const uint32_t places = places_from(lowest);
    /* Windows can be sorted where they lie. The gather of buckets overwrites the spare buffer. */
    const bool ends_in_output =
        !finish || finish == STRAKE_SORT_BUCKETS || (job.is_in_place && __popc(places) % 2 == 0);
    rounds[1].earlier = list_passes(places, STRAKE_SORT_INPUT, ends_in_output, rounds[0]);
    /* A shortcut that gives up leaves its source whole, with equal keys still in order. */
    const uint32_t whole = !job.is_in_place ? STRAKE_SORT_INPUT
                           : ends_in_output ? STRAKE_SORT_OUTPUT
                                            : STRAKE_SORT_SPARE;
    if (finish) list_passes(places_from(0), whole, true, rounds[1]);
  }
};

/* Called by a whole block, once all the counts are in. */
DEVICE void make_plan(const strake_sort_arguments &job, Index n, void *free_shared_memory) {
  __shared__ Place at[PLACES];
  strake_sort_control &control = *job.control;
  const uint32_t tied_places = MAY_TIE ? load_relaxed(&control.tied_places) : 0;
  if (threadIdx.x < 32 * PLACES) {
    const Place found = survey(control.bins[threadIdx.x / 32], n);
    if (lane_id() == 0) at[threadIdx.x / 32] = found;
  }
  __syncthreads();
  if (n == 0) return;
  Planner planner = {job, at, n};
  while (planner.top > 0 && !planner.varies(planner.top)) planner.top--;
  uint32_t shortcuts = tied_places || IS_WIDE || PLACES < 4 ? 0 : job.features;
  static_assert(PLACES < 4 || sizeof(SampleTable) <= SHARED_BYTES);
  if (planner.sample_refutes(shortcuts, *(SampleTable *)free_shared_memory)) shortcuts = 0;
  if (threadIdx.x == 0) planner.plan(shortcuts, control.round);
}
