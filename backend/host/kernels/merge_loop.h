/* The body of a strake_merge_loop. Where the two arrays alternate at random, branches would mostly
 * be mispredicted, so several parts of the tile are merged at once, with none. Where one array
 * gives long runs, those are skipped through. */
#ifndef STRAKE_HOST_KERNELS_MERGE_LOOP_H
#define STRAKE_HOST_KERNELS_MERGE_LOOP_H

enum {
  STRAKE_STREAMS = 4,
  STRAKE_STRETCH = 16384, /* items, after which long runs are tried again */
  STRAKE_SKIP = 8,
  STRAKE_BRACKET = 128,  /* items, on each side of a guess */
  STRAKE_AHEAD = 1024,   /* items, of a prefetch */
  STRAKE_RUNS_COST = 24, /* of a run from each array, in items that the streams would merge */
  STRAKE_MOST_CREDIT = 512
};

typedef struct strake_merger {
  strake_comparer comparer;
  unsigned keeps;
  strake_key_run a, b; /* whose item 0 is the tile's first */
} strake_merger;

/* Items yet to be merged, and where their entries go. */
typedef struct strake_part {
  size_t a, a_end, b, b_end;
  uint32_t *entries;
} strake_part;

/* The comparison of the searches, which have many uses of it and run few. */
#ifdef STRAKE_HEAVY_OPERATOR
static
    __attribute__((__noinline__))
#else
STRAKE_ORDER_INLINE
#endif
    bool
    strake_seldom_before(strake_comparer comparer, strake_held a, strake_held b) {
  return strake_before(comparer, a, b);
}

STRAKE_ORDER_INLINE size_t strake_part_size(const strake_part *part) {
  return part->a_end - part->a + part->b_end - part->b;
}

/* How many of `limit` keys, from item `from` of the run up or down, are equal to `key`. */
STRAKE_ORDER_INLINE size_t strake_count_equal(strake_comparer comparer, strake_key_run run,
                                              size_t from, bool goes_up, size_t limit,
                                              strake_held key) {
  size_t low = 0;
  for (size_t reach = 1; low < limit; reach = strake_least(2 * reach, limit)) {
    const size_t probe = low + strake_least(reach - 1, (limit - low) / 2);
    const strake_held other = STRAKE_KEY_AT(comparer, run, goes_up ? from + probe : from - probe);
    if (goes_up ? strake_seldom_before(comparer, key, other)
                : strake_seldom_before(comparer, other, key))
      limit = probe;
    else
      low = probe + 1;
  }
  return low;
}

/* Where the merge path is, after `count` more of the items in `rest`. Each probe may miss the
 * cache, so the first two bracket the place that an even blend would give. */
STRAKE_ORDER_INLINE strake_path_point strake_follow_path(strake_merger merger,
                                                         const strake_part *rest, size_t count) {
  const strake_comparer comparer = merger.comparer;
  const size_t size = strake_part_size(rest);
  if (count >= size) return (strake_path_point){rest->a_end, rest->b_end};
  const size_t diagonal = rest->a + rest->b + count;
  const size_t even =
      rest->a + (size_t)((double)(rest->a_end - rest->a) / (double)size * (double)count);
  size_t a = rest->a + count - strake_least(count, rest->b_end - rest->b);
  for (size_t high = strake_least(rest->a + count, rest->a_end), probes = 0; a < high; probes++) {
    const size_t guess = probes ? even - STRAKE_BRACKET : even + STRAKE_BRACKET;
    const size_t middle = probes < 2 && guess - a < high - a ? guess : a + (high - a) / 2;
    if (strake_seldom_before(comparer, STRAKE_KEY_AT(comparer, merger.b, diagonal - 1 - middle),
                             STRAKE_KEY_AT(comparer, merger.a, middle)))
      high = middle;
    else
      a = middle + 1;
  }
  return (strake_path_point){a, diagonal - a};
}

/* Splits off the items of `rest` that are before `point`. For a set operation the cut then moves
 * within its run of equal keys, so that the k-th of `a` stays with the k-th of `b`. */
STRAKE_ORDER_INLINE strake_part strake_cut(strake_merger merger, strake_part *rest,
                                           strake_path_point point) {
  const strake_comparer comparer = merger.comparer;
  size_t a = point.a, b = point.b;
  if (!(merger.keeps & STRAKE_PAIRED_B) && b < rest->b_end) {
    const strake_held key = STRAKE_KEY_AT(comparer, merger.b, b);
    const size_t in_a = strake_count_equal(comparer, merger.a, a - 1, false, a - rest->a, key);
    const size_t lone = in_a - strake_count_equal(comparer, merger.b, b - 1, false,
                                                  strake_least(b - rest->b, in_a), key);
    const size_t partners = strake_count_equal(comparer, merger.b, b, true,
                                               strake_least((lone + 1) / 2, rest->b_end - b), key);
    a -= strake_least(partners, lone / 2);
    b += partners;
  }
  const strake_part part = {rest->a, a, rest->b, b, rest->entries};
  rest->a = a, rest->b = b;
  return part;
}

/* Lists `count` items in a row. */
STRAKE_ORDER_INLINE void strake_list(uint32_t *entries, size_t first, size_t count) {
  for (uint32_t k = 0; k < (uint32_t)count; k++) entries[k] = (uint32_t)first + k;
}

/* The same for STRAKE_SKIP items, which gcc would otherwise store one by one. */
STRAKE_ORDER_INLINE void strake_list_skipped(uint32_t *entries, size_t first) {
  typedef uint32_t four __attribute__((vector_size(16), aligned(4), may_alias));
  for (size_t k = 0; k < STRAKE_SKIP; k += 4)
    *(four *)(entries + k) = (four){0, 1, 2, 3} + (uint32_t)k + (uint32_t)first;
}

STRAKE_ORDER_INLINE bool strake_goes_first(strake_comparer comparer, strake_key_run run, size_t i,
                                           strake_held key, bool wins_ties) {
  const strake_held own = STRAKE_KEY_AT(comparer, run, i);
  return wins_ties ? !strake_seldom_before(comparer, key, own)
                   : strake_seldom_before(comparer, own, key);
}

/* Moves *at past the keys that go before `key`. Their entries have the bits of `side`, and stay if
 * `is_kept`. A part has room for an entry for each item, so it may write some too many. */
STRAKE_ORDER_INLINE void strake_take_run(strake_comparer comparer, strake_key_run run, size_t *at,
                                         size_t end, strake_held key, bool wins_ties, uint32_t side,
                                         bool is_kept, uint32_t **entries) {
  size_t i = *at;
  uint32_t *to = *entries;
  for (; end - i >= STRAKE_SKIP; i += STRAKE_SKIP, to += is_kept ? STRAKE_SKIP : 0) {
    /* Also past the tile, so that the next one's first items arrive while this one is stored. */
    __builtin_prefetch(
        (const void *)((uintptr_t)run.data + (i + STRAKE_AHEAD) * (size_t)run.stride));
    strake_list_skipped(to, i | side);
    if (strake_goes_first(comparer, run, i + STRAKE_SKIP - 1, key, wins_ties)) continue;
    for (size_t half = STRAKE_SKIP / 2; half; half /= 2)
      i += half * strake_goes_first(comparer, run, i + half - 1, key, wins_ties);
    end = i;
    break;
  }
  for (; i < end && strake_goes_first(comparer, run, i, key, wins_ties); i++, to += is_kept)
    *to = (uint32_t)i | side;
  *entries += is_kept ? i - *at : 0;
  *at = i;
}

/* The part's next keys are equal. Takes that pair, and any long run of the same key in both. */
STRAKE_ORDER_INLINE void strake_take_pairs(strake_merger merger, strake_part *part) {
  const strake_comparer comparer = merger.comparer;
  const strake_held key = STRAKE_KEY_AT(comparer, merger.a, part->a);
  const size_t most = strake_least(part->a_end - part->a, part->b_end - part->b);
  size_t pairs = 1;
  while (most - pairs >= STRAKE_SKIP &&
         strake_goes_first(comparer, merger.a, part->a + pairs + STRAKE_SKIP - 1, key, true) &&
         strake_goes_first(comparer, merger.b, part->b + pairs + STRAKE_SKIP - 1, key, true))
    pairs += STRAKE_SKIP;
  const size_t kept = merger.keeps & STRAKE_PAIRED_A ? pairs : 0;
  strake_list(part->entries, part->a, kept);
  part->entries += kept;
  part->a += pairs;
  /* In a merge only a faulty order leads here, and the others must still be listed. */
  if (!(merger.keeps & STRAKE_PAIRED_B)) part->b += pairs;
}

/* Merges run by run, until the part is empty or `credit` has been spent on short runs. */
STRAKE_ORDER_INLINE void strake_merge_runs(strake_merger merger, strake_part *part,
                                           int64_t credit) {
  const strake_comparer comparer = merger.comparer;
  const bool keeps_a = merger.keeps & STRAKE_LONE_A, keeps_b = merger.keeps & STRAKE_LONE_B;
  const int64_t most_credit = credit + STRAKE_MOST_CREDIT;
  strake_part p = *part;
  while (p.a < p.a_end && p.b < p.b_end && credit > 0) {
    const size_t a = p.a, b = p.b;
    strake_take_run(comparer, merger.a, &p.a, p.a_end, STRAKE_KEY_AT(comparer, merger.b, b),
                    merger.keeps & STRAKE_PAIRED_B, 0, keeps_a, &p.entries);
    if (p.a == p.a_end) break;
    strake_take_run(comparer, merger.b, &p.b, p.b_end, STRAKE_KEY_AT(comparer, merger.a, p.a),
                    false, STRAKE_FROM_B, keeps_b, &p.entries);
    if (p.b == b) strake_take_pairs(merger, &p);
    credit += (int64_t)(p.a - a + p.b - b) - STRAKE_RUNS_COST;
    credit = credit < most_credit ? credit : most_credit;
  }
  if (p.a == p.a_end || p.b == p.b_end) {
    const bool is_b = p.a == p.a_end;
    const size_t kept = (is_b ? keeps_b : keeps_a) ? strake_part_size(&p) : 0;
    strake_list(p.entries, is_b ? p.b | STRAKE_FROM_B : p.a, kept);
    p = (strake_part){p.a_end, p.a_end, p.b_end, p.b_end, p.entries + kept};
  }
  *part = p;
}

/* All ones if it holds. The compiler would turn a mask that it knows back into longer code. */
STRAKE_ORDER_INLINE size_t strake_mask_if(bool holds) {
  size_t mask = 0 - (size_t)holds;
  __asm__("" : "+r"(mask));
  return mask;
}

/* Takes `steps` steps in each part, none of which runs out of either side. Keys are adjacent. */
STRAKE_ORDER_INLINE void strake_step_together(strake_merger merger, bool keeps_all,
                                              strake_part *parts, size_t steps) {
  const strake_comparer comparer = merger.comparer;
  /* Places in `b` are held as their entries. */
  const uintptr_t b_origin = (uintptr_t)merger.b.data - STRAKE_FROM_B * comparer.size;
  const size_t keeps_pair = (merger.keeps & STRAKE_PAIRED_A) != 0;
  const size_t a_differs = keeps_pair ^ ((merger.keeps & STRAKE_LONE_A) != 0);
  const size_t b_differs = keeps_pair ^ ((merger.keeps & STRAKE_LONE_B) != 0);
  size_t a[STRAKE_STREAMS], b[STRAKE_STREAMS];
  uint32_t *entries[STRAKE_STREAMS];
  for (size_t s = 0; s < STRAKE_STREAMS; s++)
    a[s] = parts[s].a, b[s] = parts[s].b + STRAKE_FROM_B, entries[s] = parts[s].entries;
  for (size_t step = 0; step < steps; step++) {
#pragma GCC unroll 4
    for (size_t s = 0; s < STRAKE_STREAMS; s++) {
      const strake_held x = strake_hold(comparer, merger.a.data + a[s] * comparer.size);
      const strake_held y = strake_hold(comparer, (const char *)(b_origin + b[s] * comparer.size));
      const size_t b_is_less = strake_mask_if(strake_before(comparer, y, x));
      entries[s][keeps_all ? step : 0] = (uint32_t)(a[s] ^ ((a[s] ^ b[s]) & b_is_less));
      a[s] += 1 + b_is_less;
      if (keeps_all) {
        b[s] -= b_is_less;
      } else {
        const size_t a_is_less = strake_mask_if(strake_before(comparer, x, y)) & ~b_is_less;
        entries[s] += keeps_pair ^ (a_is_less & a_differs) ^ (b_is_less & b_differs);
        b[s] += 1 + a_is_less;
      }
    }
  }
  for (size_t s = 0; s < STRAKE_STREAMS; s++) {
    parts[s].a = a[s], parts[s].b = b[s] - STRAKE_FROM_B;
    parts[s].entries = entries[s] + (keeps_all ? steps : 0);
  }
}

/* Merges for as long as all the parts have items of both arrays. */
STRAKE_ORDER_INLINE void strake_merge_streams(strake_merger merger, strake_part *parts) {
  for (;;) {
    size_t steps = SIZE_MAX;
    for (size_t s = 0; s < STRAKE_STREAMS; s++)
      steps = strake_least(steps,
                           strake_least(parts[s].a_end - parts[s].a, parts[s].b_end - parts[s].b));
    if (steps == 0) return;
    if (merger.keeps & STRAKE_PAIRED_B)
      strake_step_together(merger, true, parts, steps);
    else
      strake_step_together(merger, false, parts, steps);
  }
}

/* Narrows the tile. The cuts of unsorted input may cross, and it then has the right length, of
 * other items. */
STRAKE_ORDER_INLINE void strake_cut_tile(strake_merger merger, size_t first, size_t count,
                                         strake_merge_tile *tile) {
  strake_part ends[2];
  if (tile->last.a + tile->last.b > first) tile->last = (strake_path_point){0, 0};
#pragma GCC unroll 1
  for (size_t k = 0; k < 2; k++) {
    strake_part all = {0, tile->a.end, 0, tile->b.end, NULL};
    const strake_part ahead = {tile->last.a, tile->a.end, tile->last.b, tile->b.end, NULL};
    tile->last = strake_follow_path(merger, &ahead, first + k * count - ahead.a - ahead.b);
    ends[k] = strake_cut(merger, &all, tile->last);
  }
  const size_t a = ends[0].a_end, b = ends[0].b_end, size = ends[1].a_end + ends[1].b_end - a - b;
  const size_t from_b = ends[1].b_end < b ? 0 : strake_least(ends[1].b_end - b, size);
  const size_t from_a = strake_least(size - from_b, tile->a.end - a);
  tile->a.first = a, tile->a.end = a + from_a;
  tile->b.first = b, tile->b.end = b + size - from_a;
}

STRAKE_ORDER_INLINE size_t strake_merge_keys(strake_comparer comparer, unsigned keeps, size_t first,
                                             size_t count, strake_merge_tile *tile,
                                             uint32_t *entries) {
  strake_merger merger = {comparer, keeps, tile->a, tile->b};
  strake_cut_tile(merger, first, count, tile);
  if (tile->a.first) merger.a.data += (int64_t)tile->a.first * merger.a.stride;
  if (tile->b.first) merger.b.data += (int64_t)tile->b.first * merger.b.stride;
  const bool is_adjacent =
      merger.a.stride == (int64_t)comparer.size && merger.b.stride == (int64_t)comparer.size;
  strake_part rest = {0, tile->a.end - tile->a.first, 0, tile->b.end - tile->b.first, entries};
  for (;;) {
    strake_merge_runs(merger, &rest, is_adjacent ? 4 * STRAKE_RUNS_COST : INT64_MAX / 2);
    const size_t left = strake_part_size(&rest);
    if (left == 0) return (size_t)(rest.entries - entries);
    const size_t stretch = left < 2 * (size_t)STRAKE_STRETCH ? left : STRAKE_STRETCH;
    strake_part parts[STRAKE_STREAMS];
    uint32_t *starts[STRAKE_STREAMS];
#pragma GCC unroll 1
    for (size_t s = 0; s < STRAKE_STREAMS; s++) {
      starts[s] = rest.entries;
      parts[s] = strake_cut(merger, &rest,
                            strake_follow_path(merger, &rest, stretch / STRAKE_STREAMS + 1));
      rest.entries += strake_part_size(&parts[s]);
    }
    strake_merge_streams(merger, parts);
    rest.entries = starts[0];
#pragma GCC unroll 1
    for (size_t s = 0; s < STRAKE_STREAMS; s++) {
      strake_merge_runs(merger, &parts[s], INT64_MAX / 2);
      const size_t kept = (size_t)(parts[s].entries - starts[s]);
      if (rest.entries != starts[s])
        __builtin_memmove(rest.entries, starts[s], kept * sizeof *entries);
      rest.entries += kept;
    }
  }
}

#endif
