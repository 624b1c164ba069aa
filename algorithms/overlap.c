#include "algorithms/overlap.h"

#include "policy/arithmetic.h"
#include "policy/types.h"

enum { SEARCH_STEPS = 1 << 20 };

/* Spans are below 2^63, so sums of a few of them need more than 64 bits. */
__extension__ typedef __int128 wide;

/* Contributes stride * x to a sum, for any x from 0 to `most`. */
typedef struct term {
  size_t stride;
  size_t most;
} term;

/* Whether the terms, smallest stride first, can add up to something in [low, high]. */
static bool sum_reaches(const term *terms, size_t count, wide low, wide high, long *steps) {
  if (count == 0) return low <= 0 && high >= 0;
  const term last = terms[count - 1];
  if (last.stride == 0) return sum_reaches(terms, count - 1, low, high, steps);
  wide others = 0;
  size_t divisor = last.stride;
  for (size_t i = 0; i + 1 < count; i++) {
    others += (wide)terms[i].stride * terms[i].most;
    divisor = strake_gcd(divisor, terms[i].stride);
  }
  if (high < 0 || high - high % divisor < low) return false;
  wide x = low > others ? (low - others + last.stride - 1) / last.stride : 0;
  for (; x <= last.most && x * last.stride <= high; x++)
    if (--*steps < 0 ||
        sum_reaches(terms, count - 1, low - x * last.stride, high - x * last.stride, steps))
      return true;
  return false;
}

bool strake_views_overlap(strake_view a, size_t a_count, strake_view b, size_t b_count) {
  const term a_term = {strake_magnitude(a.stride), a_count - 1};
  const term b_term = {strake_magnitude(b.stride), b_count - 1};
  const wide a_lowest = (uintptr_t)strake_view_item(a, a.stride < 0 ? a_count - 1 : 0);
  const wide b_highest = (uintptr_t)strake_view_item(b, b.stride < 0 ? 0 : b_count - 1);
  /* Walking up `a` and down `b` both add to the distance from b's item to a's. */
  const wide low = b_highest - a_lowest - (wide)strake_type_size(a.type) + 1;
  const wide high = b_highest - a_lowest + (wide)strake_type_size(b.type) - 1;
  if (high < 0 || low > (wide)a_term.stride * a_term.most + (wide)b_term.stride * b_term.most)
    return false;
  const bool a_first = a_term.stride < b_term.stride;
  const term terms[] = {a_first ? a_term : b_term, a_first ? b_term : a_term};
  long steps = SEARCH_STEPS;
  return sum_reaches(terms, 2, low, high, &steps);
}

bool strake_items_partly_overlap(const strake_fill_job *job, size_t size) {
  /* Two indices differ by up to extent - 1 either way; `centre` shifts that to start at 0. */
  term terms[STRAKE_MAX_RANK];
  wide centre = 0;
  for (size_t d = 0; d < job->rank; d++) {
    terms[d] = (term){job->strides[d], 2 * (job->extents[d] - 1)};
    centre += (wide)job->strides[d] * (job->extents[d] - 1);
  }
  long steps = SEARCH_STEPS;
  return size > 1 && sum_reaches(terms, job->rank, centre + 1, centre + (wide)size - 1, &steps);
}
