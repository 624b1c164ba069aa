/* A stable merge sort by the user's `less`, with no branch on a comparison.
 *   STRAKE_VALUE_BYTES  that move with each key */
typedef struct strake_item {
  strake_key key;
#if STRAKE_VALUE_BYTES
  unsigned char value[STRAKE_VALUE_BYTES];
#endif
} strake_item;

/* As bytes, since an assignment may drop a struct's padding. */
STRAKE_INLINE void strake_move(strake_item *to, const strake_item *from) {
  __builtin_memcpy(to, from, sizeof *to);
}

/* The empty statement keeps the compiler from turning the choice back into a branch. */
STRAKE_INLINE size_t strake_comes_first(const strake_item *a, const strake_item *b,
                                        const strake_inputs *context) {
  size_t is_first = (size_t)strake_less(a->key, b->key, context);
  __asm__("" : "+r"(is_first));
  return is_first;
}

/* What is left of two runs, and of the places for them. */
typedef struct strake_merger {
  const strake_item *a, *a_end, *b, *b_end;
  strake_item *to, *to_end;
} strake_merger;

STRAKE_INLINE void strake_take_least(strake_merger *left, const strake_inputs *context) {
  const size_t takes_b = strake_comes_first(left->b, left->a, context);
  strake_move(left->to++, takes_b ? left->b : left->a);
  left->a += 1 - takes_b;
  left->b += takes_b;
}

STRAKE_INLINE void strake_take_greatest(strake_merger *left, const strake_inputs *context) {
  const size_t takes_a = strake_comes_first(left->b_end - 1, left->a_end - 1, context);
  strake_move(--left->to_end, (takes_a ? left->a_end : left->b_end) - 1);
  left->a_end -= takes_a;
  left->b_end -= 1 - takes_a;
}

STRAKE_INLINE size_t strake_shorter_run(const strake_merger *left) {
  const ptrdiff_t a = left->a_end - left->a, b = left->b_end - left->b;
  return (size_t)(a < b ? a : b);
}

/* Works from both ends, which gives two chains of dependent loads. As many steps as the shorter run
 * has items need no bounds. The ends cross only if `less` is no order, and those steps are undone.
 */
STRAKE_INLINE void strake_merge_runs(strake_merger left, const strake_inputs *context) {
  for (size_t steps; (steps = strake_shorter_run(&left)) != 0;) {
    strake_merger next = left;
    do {
      strake_take_least(&next, context);
      strake_take_greatest(&next, context);
    } while (--steps);
    if (next.a > next.a_end || next.b > next.b_end) break;
    left = next;
  }
  while (strake_shorter_run(&left)) strake_take_least(&left, context);
  while (left.a < left.a_end) strake_move(left.to++, left.a++);
  while (left.b < left.b_end) strake_move(left.to++, left.b++);
}

static void strake_merge_items(const strake_item *a, size_t a_count, const strake_item *b,
                               size_t b_count, strake_item *to, const strake_inputs *given) {
  const strake_inputs context = *given;
  const size_t count = a_count + b_count;
  if (count < 64 || (a_count && b_count && strake_comes_first(b, a + a_count - 1, &context))) {
    strake_merge_runs((strake_merger){a, a + a_count, b, b + b_count, to, to + count}, &context);
    return;
  }
  memcpy(to, a, a_count * sizeof *a);
  memcpy(to + a_count, b, b_count * sizeof *b);
}

/* Up to four items, by exchanges of neighbours' addresses. `to` may be `items`. */
STRAKE_INLINE void strake_sort_few(const strake_item *items, size_t count, strake_item *to,
                                   const strake_inputs *context) {
  strake_item held[4];
  const strake_item *order[4];
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) strake_move(&held[i], items + i), order[i] = &held[i];
#pragma GCC unroll 4
  for (size_t round = 0; round < count; round++)
#pragma GCC unroll 2
    for (size_t i = round % 2; i + 1 < count; i += 2) {
      const strake_item *a = order[i], *b = order[i + 1];
      const ptrdiff_t shift = (b - a) & -(ptrdiff_t)strake_comes_first(b, a, context);
      order[i] = a + shift;
      order[i + 1] = b - shift;
    }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) strake_move(to + i, order[i]);
}

static bool strake_are_in_order(const strake_item *items, size_t count,
                                const strake_inputs *given) {
  const strake_inputs context = *given;
  for (size_t i = 1; i < count; i++)
    if (strake_comes_first(items + i, items + i - 1, &context)) return false;
  return true;
}

static void strake_sort_items(strake_item *items, strake_item *spare, size_t count,
                              bool ends_in_spare, const strake_inputs *context) {
  strake_item *to = ends_in_spare ? spare : items, *from = ends_in_spare ? items : spare;
  switch (count) {
    case 0: return;
    case 1: strake_sort_few(items, 1, to, context); return;
    case 2: strake_sort_few(items, 2, to, context); return;
    case 3: strake_sort_few(items, 3, to, context); return;
    case 4: strake_sort_few(items, 4, to, context); return;
    default: break;
  }
  if (count >= 128 && strake_are_in_order(items, count, context)) {
    if (ends_in_spare) memcpy(spare, items, count * sizeof *items);
    return;
  }
  const size_t half = count / 2;
  strake_sort_items(items, spare, half, !ends_in_spare, context);
  strake_sort_items(items + half, spare + half, count - half, !ends_in_spare, context);
  strake_merge_items(from, half, from + half, count - half, to, context);
}

static void strake_sort(void *items, void *spare, size_t count, bool ends_in_spare,
                        const strake_view *views) {
  const strake_inputs context = strake_read_inputs(views, 0);
  strake_sort_items(items, spare, count, ends_in_spare, &context);
}

static void strake_merge(strake_sorted_runs runs, void *to, const strake_view *views) {
  const strake_inputs context = strake_read_inputs(views, 0);
  strake_merge_items(runs.a, runs.a_count, runs.b, runs.b_count, to, &context);
}

static size_t strake_split(strake_sorted_runs runs, size_t count, const strake_view *views) {
  const strake_inputs context = strake_read_inputs(views, 0);
  const strake_item *a = runs.a, *b = runs.b;
  size_t low = count > runs.b_count ? count - runs.b_count : 0;
  size_t high = count < runs.a_count ? count : runs.a_count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (strake_comes_first(b + (count - 1 - middle), a + middle, &context))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static bool strake_is_sorted(const void *items, size_t count, const strake_view *views) {
  const strake_inputs context = strake_read_inputs(views, 0);
  return strake_are_in_order(items, count, &context);
}

STRAKE_EXPORT const strake_merge_sort_kernel strake_kernel = {strake_sort, strake_merge,
                                                              strake_split, strake_is_sorted};
