#include "backend/cpu/sort/passes.h"

#include "backend/cpu/sort/digits.h"
#include "policy/arithmetic.h"

enum {
  MAX_DIGIT_BITS = 11,
  MAX_PASSES = 3,
  BATCH = 1024,   /* keys whose digits are found at once */
  SPARE_BITS = 4, /* beyond those that count the items: one item in 2^4 then has a tie */
  FIRST_LEVEL_BYTES = 16 << 10
};

typedef struct pass {
  strake_rank_window window;
  unsigned bits;
  uint32_t places[1 << MAX_DIGIT_BITS];
} pass;

/* The width of a digit, for ranks that differ in `span` bits. */
static unsigned digit_bits(size_t count, unsigned span) {
  const size_t count_bits = strake_max(strake_bit_width(count - 1), 1);
  const size_t widest = strake_min(count_bits, MAX_DIGIT_BITS);
  const size_t wanted = strake_min(count_bits + SPARE_BITS, span);
  const size_t passes = strake_min(strake_divide_up(wanted, widest), MAX_PASSES);
  /* Wider digits are worth it if they leave no ties to look for. */
  return (unsigned)strake_min(strake_divide_up(span <= passes * widest ? span : wanted, passes),
                              widest);
}

/* Returns the chance that two of the keys have the same digit. */
static double count_pass(const strake_item_kind *kind, const char *keys, size_t count, pass *self) {
  const size_t digit_count = (size_t)1 << self->bits;
  _Alignas(STRAKE_LINE) uint16_t digits[BATCH];
  memset(self->places, 0, digit_count * sizeof *self->places);
  for (size_t done = 0; done < count; done += BATCH) {
    const size_t batch = strake_min(BATCH, count - done);
    kind->loops->sort.digits(&kind->order, keys + done * kind->order.key_size, batch, self->window,
                             self->bits, digits);
    strake_count_digits(digits, batch, self->places);
  }
  uint64_t squares = 0;
  for (size_t digit = 0; digit < digit_count; digit++)
    squares += (uint64_t)self->places[digit] * self->places[digit];
  strake_assign_places(self->places, digit_count);
  return (double)(squares - count) / ((double)count * (double)count);
}

static void run_pass(const strake_item_kind *kind, strake_items to, strake_items from, size_t count,
                     pass *self) {
  const bool is_wide = count * strake_item_size(kind) > FIRST_LEVEL_BYTES;
  _Alignas(STRAKE_LINE) uint16_t digits[BATCH];
  for (size_t done = 0; done < count; done += BATCH) {
    const size_t batch = strake_min(BATCH, count - done);
    const strake_items items = strake_items_from(kind, from, done);
    kind->loops->sort.digits(&kind->order, items.keys, batch, self->window, self->bits, digits);
    strake_scatter(kind, to, items, batch, digits, self->places, is_wide);
  }
}

/* Digits are counted from the highest down, so that skewed keys can be given one more. */
strake_rank_window strake_sort_by_high_bits(const strake_item_kind *kind, strake_items items,
                                            size_t count, strake_rank_bounds bounds,
                                            strake_items spare) {
  const unsigned lowest = (unsigned)__builtin_ctzll(bounds.differing);
  strake_rank_window window = {bounds.low, bounds.high, strake_bit_width(bounds.high - bounds.low)};
  const unsigned bits = digit_bits(count, window.shift - lowest);
  pass passes[MAX_PASSES];
  size_t planned = 0;
  double ties = (double)count; /* expected for each item */
  do {
    pass *next = &passes[planned++];
    next->bits = (unsigned)strake_min(bits, window.shift - lowest);
    window.shift -= next->bits;
    next->window = window;
    ties *= count_pass(kind, items.keys, count, next);
  } while (window.shift > lowest && planned < MAX_PASSES && ties > 0.5);

  strake_items from = items, to = spare;
  while (planned--) {
    run_pass(kind, to, from, count, &passes[planned]);
    const strake_items emptied = from;
    from = to;
    to = emptied;
  }
  strake_copy_items(kind, items, from, count);
  return window;
}
