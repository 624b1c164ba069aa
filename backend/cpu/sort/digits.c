#include "backend/cpu/sort/digits.h"

enum { ITEMS_AHEAD = 16 };

void strake_count_digits(const uint16_t *digits, size_t count, uint32_t *counts) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) counts[digits[i]]++;
}

void strake_assign_places(uint32_t *counts, size_t digits) {
  uint32_t place = 0;
#pragma GCC unroll 4
  for (size_t digit = 0; digit < digits; digit++) {
    const uint32_t count = counts[digit];
    counts[digit] = place;
    place += count;
  }
}

typedef struct scatter {
  strake_items to, from;
  size_t count;
  size_t prefetched; /* how many of the items look ahead */
  const uint16_t *digits;
  uint32_t *places;
} scatter;

/* A value of an odd size moves as two words that overlap, since memcpy would be a call. */
STRAKE_INLINE void move_item(scatter self, size_t i, size_t key_size, size_t value_size,
                             size_t word) {
  const size_t place = self.places[self.digits[i]]++, rest = value_size - word;
  memcpy(self.to.keys + place * key_size, self.from.keys + i * key_size, key_size);
  char *to = self.to.values + place * value_size;
  const char *from = self.from.values + i * value_size;
  memcpy(to, from, word);
  if (rest) memcpy(to + rest, from + rest, word);
}

/* Stores leave the core in order, so one that missed the cache would hold up the rest. */
STRAKE_INLINE void move_items(scatter self, size_t key_size, size_t value_size, size_t word) {
#pragma GCC unroll 4
  for (size_t i = 0; i < self.prefetched; i++) {
    const size_t later = self.places[self.digits[i + ITEMS_AHEAD]];
    __builtin_prefetch(self.to.keys + later * key_size, 1);
    if (word) __builtin_prefetch(self.to.values + later * value_size, 1);
    move_item(self, i, key_size, value_size, word);
  }
#pragma GCC unroll 4
  for (size_t i = self.prefetched; i < self.count; i++)
    move_item(self, i, key_size, value_size, word);
}

STRAKE_INLINE void move_by_value_size(scatter self, size_t value_size, size_t key_size) {
  switch (value_size) {
    case 0: move_items(self, key_size, 0, 0); break;
    case 1: move_items(self, key_size, 1, 1); break;
    case 2:
    case 3: move_items(self, key_size, value_size, 2); break;
    case 4: move_items(self, key_size, 4, 4); break;
    case 5:
    case 6:
    case 7: move_items(self, key_size, value_size, 4); break;
    case 8: move_items(self, key_size, 8, 8); break;
    default: move_items(self, key_size, value_size, 8); break;
  }
}

void strake_scatter(const strake_item_kind *kind, strake_items to, strake_items from, size_t count,
                    const uint16_t *digits, uint32_t *places, bool is_wide) {
  const size_t prefetched = is_wide && count > ITEMS_AHEAD ? count - ITEMS_AHEAD : 0;
  scatter self = {
      .to = to, .from = from, .count = count, .prefetched = prefetched, .digits = digits};
  self.places = places;
  switch (kind->order.key_size) {
    case 1: move_by_value_size(self, kind->value_size, 1); break;
    case 2: move_by_value_size(self, kind->value_size, 2); break;
    case 4: move_by_value_size(self, kind->value_size, 4); break;
    default: move_by_value_size(self, kind->value_size, 8); break;
  }
}
