#include "backend/cpu/sort/digits.h"

#include <string.h>

#include "backend/cpu/vector/by_size.h"
#include "backend/cpu/vector/loops.h"
#include "policy/types.h"

strake_sort_order strake_order_of(const strake_sort_job *job, size_t value_size) {
  const strake_type key_type = job->key_type;
  const size_t size = strake_type_size(key_type);
  const uint64_t sign = (uint64_t)1 << (8 * size - 1);
  const bool is_unsigned = job->bits || (key_type >= STRAKE_U8 && key_type <= STRAKE_U64);
  uint64_t counted = UINT64_MAX;
  if (job->bits) counted = UINT64_MAX >> (64 - job->bits) << job->low_bit;
  if (job->nans_greatest && !strake_type_is_integer(key_type))
    counted = sign - ((uint64_t)1 << (size == 8                ? 52
                                      : size == 4              ? 23
                                      : key_type == STRAKE_F16 ? 10
                                                               : 7));
  return (strake_sort_order){
      .key_size = size,
      .value_size = value_size,
      .is_real = !strake_type_is_integer(key_type),
      .flipped = (is_unsigned ? 0 : sign) ^ (job->descending ? 2 * sign - 1 : 0),
      .counted = counted};
}

STRAKE_INLINE uint64_t load_key(strake_sort_order order, const char *keys, size_t i) {
  uint64_t bits = 0;
  memcpy(&bits, keys + i * order.key_size, order.key_size);
  return bits;
}

/* A real's sign and magnitude become two's complement. */
STRAKE_INLINE uint64_t rank_of(strake_sort_order order, uint64_t bits) {
  if (!order.is_real) return (bits & order.counted) ^ order.flipped;
  const uint64_t sign = (uint64_t)1 << (8 * order.key_size - 1), negative = 0 - bits / sign;
  if ((bits & (sign - 1)) > order.counted) return (sign - 1) ^ order.flipped;
  return ((((bits & (sign - 1)) ^ negative) - negative) & (2 * sign - 1)) ^ order.flipped;
}

/* Calls an inlined function with an order whose kind of key is a constant. */
#define WITH_KEY(order, size, is_real) \
  (strake_sort_order) { size, (order)->value_size, is_real, (order)->flipped, (order)->counted }
#define BY_KEY(order, function, ...)                                    \
  switch ((order)->key_size + (order)->is_real) {                       \
    case 1: function(WITH_KEY(order, 1, false), __VA_ARGS__); break;    \
    case 2: function(WITH_KEY(order, 2, false), __VA_ARGS__); break;    \
    case 2 + 1: function(WITH_KEY(order, 2, true), __VA_ARGS__); break; \
    case 4: function(WITH_KEY(order, 4, false), __VA_ARGS__); break;    \
    case 4 + 1: function(WITH_KEY(order, 4, true), __VA_ARGS__); break; \
    case 8: function(WITH_KEY(order, 8, false), __VA_ARGS__); break;    \
    default: function(WITH_KEY(order, 8, true), __VA_ARGS__); break;    \
  }

STRAKE_INLINE void rank_keys(strake_sort_order order, strake_sort_range range, uint64_t *ranks) {
  for (size_t i = 0; i < range.count; i++)
    ranks[i] = rank_of(order, load_key(order, range.at.keys, range.first + i));
}

void strake_rank_keys(const strake_sort_order *order, strake_sort_range range,
                      uint64_t *ranks){BY_KEY(order, rank_keys, range, ranks)}

STRAKE_INLINE void count_digits(strake_sort_order order, strake_sort_range range, unsigned shift,
                                size_t *counts) {
  for (size_t i = range.first; i < range.first + range.count; i++)
    counts[(rank_of(order, load_key(order, range.at.keys, i)) >> shift) % STRAKE_DIGITS]++;
}

void strake_count_digits(const strake_sort_order *order, strake_sort_range range, unsigned shift,
                         size_t counts[STRAKE_DIGITS]) {
  memset(counts, 0, STRAKE_DIGITS * sizeof *counts);
  BY_KEY(order, count_digits, range, shift, counts)
}

/* The processor's own prefetcher cannot follow this many streams. */
STRAKE_INLINE void store_item(char *place, const void *item, size_t size, bool is_cold) {
  if (is_cold) __builtin_prefetch((const void *)((uintptr_t)place + STRAKE_LINE), 1);
  memcpy(place, item, size);
}

STRAKE_INLINE void distribute_with(strake_sort_order order, strake_sort_range range, unsigned shift,
                                   strake_columns to, size_t *places, bool is_cold,
                                   size_t value_size) {
  for (size_t i = range.first; i < range.first + range.count; i++) {
    const uint64_t key = load_key(order, range.at.keys, i);
    const size_t place = places[(rank_of(order, key) >> shift) % STRAKE_DIGITS]++;
    store_item(to.keys + place * order.key_size, &key, order.key_size, is_cold);
    if (value_size)
      store_item(to.values + place * value_size, range.at.values + i * value_size, value_size,
                 is_cold);
  }
}

STRAKE_INLINE void distribute(strake_sort_order order, strake_sort_range range, unsigned shift,
                              strake_columns to, size_t *places, bool is_cold) {
  switch (order.value_size) {
    case 0: distribute_with(order, range, shift, to, places, is_cold, 0); break;
    case 4: distribute_with(order, range, shift, to, places, is_cold, 4); break;
    default: distribute_with(order, range, shift, to, places, is_cold, 8); break;
  }
}

void strake_distribute(const strake_sort_order *order, strake_sort_range range, unsigned shift,
                       strake_columns to, size_t places[STRAKE_DIGITS],
                       bool is_cold){BY_KEY(order, distribute, range, shift, to, places, is_cold)}

STRAKE_INLINE void permute(char *to, const char *from, strake_sort_range range,
                           const uint8_t *places, size_t size) {
  uint64_t held[STRAKE_FEW_KEYS];
  for (size_t i = 0; i < range.count; i++) memcpy(&held[i], from + (range.first + i) * size, size);
  for (size_t i = 0; i < range.count; i++)
    memcpy(to + (range.first + places[i]) * size, &held[i], size);
}

/* An item's place is the number that go before it, which takes no branch on the keys. */
void strake_sort_few(const strake_sort_order *order, strake_sort_range range, strake_columns to) {
  uint64_t ranks[STRAKE_FEW_KEYS];
  uint8_t places[STRAKE_FEW_KEYS] = {0};
  strake_rank_keys(order, range, ranks);
  for (size_t i = 0; i < range.count; i++) {
    size_t place = 0;
    for (size_t j = 0; j < i; j++) place += ranks[j] <= ranks[i];
    for (size_t j = i + 1; j < range.count; j++) place += ranks[j] < ranks[i];
    places[i] = (uint8_t)place;
  }
  STRAKE_BY_SIZE(order->key_size, permute, to.keys, range.at.keys, range, places)
  if (order->value_size == 4) permute(to.values, range.at.values, range, places, 4);
  if (order->value_size == 8) permute(to.values, range.at.values, range, places, 8);
}
