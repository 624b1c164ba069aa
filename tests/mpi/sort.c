/* Each rank gets its share of a stable sort of the whole array, which qsort finds here. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

/* From 2^16 items on one rank, a host policy deals its keys. */
enum { MOST_ITEMS = 90000, DRAWS = 77, UNTOUCHED = 0xA5 };

typedef enum spread { RANDOM, FEW, EQUAL, RISING, FALLING, SPECIAL, SKEWED, SPREADS } spread;
typedef enum form { KEYS, PAIRS, APART, PERMUTATION, STRUCTS, FIELDS, BY_LESS, FORMS } form;

typedef struct record {
  uint64_t key; /* its first bytes */
  uint32_t origin;
  char payload[12];
} record;

static record records[MOST_ITEMS];
static strake_sort_args order; /* with the keys' type */

static const char source[] =
    "bool before(uint32_t a, uint32_t b, uint32_t m) { return a % m < b % m; }";
static const uint32_t modulus = 1009;

static int mantissa_bits(strake_type type) {
  return type == STRAKE_F64 ? 52 : type == STRAKE_F32 ? 23 : type == STRAKE_F16 ? 10 : 7;
}

/* A number that rises with the key. */
static __int128 place_of(uint64_t key) {
  const strake_type type = order.keys.type;
  const int bits = 8 * (int)strake_type_size(type);
  const __int128 half = (__int128)1 << (bits - 1), whole = key % (2 * half);
  if (order.less) return whole % modulus;
  if (order.bits) return (whole >> order.low_bit) % ((__int128)1 << order.bits);
  if (type <= STRAKE_I64) return whole < half ? whole : whole - 2 * half;
  if (type <= STRAKE_U64) return whole;
  const __int128 magnitude = whole % half, infinity = half - ((__int128)1 << mantissa_bits(type));
  if (order.nans_greatest && magnitude > infinity) return half;
  return whole < half ? magnitude : -magnitude;
}

static __int128 places[MOST_ITEMS];

static int compare_origins(const void *a, const void *b) {
  const uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
  if (places[i] == places[j]) return i < j ? -1 : 1;
  return (places[i] < places[j]) != order.descending ? -1 : 1;
}

static uint64_t draw_key(spread kind, size_t i, size_t n) {
  const strake_type type = order.keys.type;
  const uint64_t sign = (uint64_t)1 << (8 * strake_type_size(type) - 1);
  const uint64_t infinity = sign - ((uint64_t)1 << mantissa_bits(type));
  const uint64_t specials[] = {0, 1, infinity, infinity + 1, sign - 1};
  const uint64_t bits =
      (uint64_t)next_random() << 40 ^ (uint64_t)next_random() << 20 ^ next_random();
  if (kind == FEW) return bits % 5 * 77;
  if (kind == EQUAL) return 42;
  if (kind == RISING || kind == FALLING) return (kind == RISING ? i : n - i) / 3;
  if (kind == SPECIAL) return specials[bits % 5] | (bits & 64 ? sign : 0);
  return kind == SKEWED ? bits >> next_random() % 64 : bits;
}

static void draw_order(form kind) {
  order = (strake_sort_args){.keys.type = STRAKE_I8 + next_random() % 12,
                             .descending = next_random() % 2};
  const uint32_t bits = 8 * (uint32_t)strake_type_size(order.keys.type);
  if (kind == BY_LESS) {
    order.keys.type = STRAKE_U32;
    order.source = source;
    order.less = "before";
    order.context[0] = STRAKE_VALUE(modulus);
  } else if (order.keys.type > STRAKE_U64) {
    order.nans_greatest = next_random() % 2;
  } else if (next_random() % 3 == 0) {
    order.low_bit = next_random() % bits;
    order.bits = 1 + next_random() % (bits - order.low_bit);
  }
}

/* Every form's arrays lie in one block, so that one comparison sees all that may have changed. */
typedef struct arrays {
  char *keys, *values, *other_keys, *other_values;
} arrays;

static strake_sort_args make_args(form kind, size_t n, char *block) {
  const strake_type key = order.keys.type;
  const size_t quarter = n * sizeof(record);
  const arrays at = {block, block + quarter, block + 2 * quarter, block + 3 * quarter};
  strake_sort_args args = order;
  args.n = n;
  args.keys = strake_array(key, at.keys);
  if (kind == PAIRS || kind == BY_LESS) args.values = strake_array(STRAKE_U32, at.values);
  if (kind == APART) {
    args.values = strake_array(STRAKE_U64, at.values);
    args.sorted_keys = strake_array(key, at.other_keys);
    args.sorted_values = strake_array(STRAKE_U64, at.other_values);
  }
  if (kind == PERMUTATION) {
    args.values = strake_index();
    args.sorted_keys = strake_discard();
    args.sorted_values = strake_array(STRAKE_I32, at.other_values);
  }
  if (kind == STRUCTS) {
    args.keys = strake_strided(key, at.values, sizeof(record));
    args.values = strake_array(STRAKE_TYPE(record), at.values);
  }
  if (kind == FIELDS && n) {
    args.keys = strake_strided(key, at.values - sizeof(record), -(int64_t)sizeof(record));
    args.values = strake_strided(STRAKE_U32, at.keys + offsetof(record, origin), sizeof(record));
  }
  if (kind == FIELDS && !n) args.values = strake_array(STRAKE_U32, NULL);
  return args;
}

static void store(strake_view view, size_t i, const void *item) {
  const size_t size = strake_type_size(view.type);
  if (view.kind == STRAKE_VIEW_ARRAY) memcpy((char *)view.data + i * size, item, size);
  if (view.kind == STRAKE_VIEW_STRIDED)
    memcpy((char *)view.data + (int64_t)i * view.stride, item, size);
}

static void store_record(strake_view keys, strake_view values, size_t i, const record *item) {
  store(keys, i, &item->key);
  store(values, i,
        strake_type_size(values.type) == sizeof *item ? (const void *)item : &item->origin);
}

static void check_sort(strake_policy *policy, void *memory, form kind, spread keys, size_t n,
                       size_t first, size_t end) {
  static uint32_t origins[MOST_ITEMS];
  static record expected[4 * MOST_ITEMS], found[4 * MOST_ITEMS];
  draw_order(kind);
  snprintf(current_case, sizeof current_case,
           "sorting items %zu to %zu of %zu: form %d, spread %d, %s, descending %d, bits %u", first,
           end, n, kind, keys, strake_type_name(order.keys.type), order.descending, order.bits);
  for (size_t i = 0; i < n; i++) {
    records[i] = (record){draw_key(keys, i, n), (uint32_t)i, {(char)i, [11] = (char)(i >> 8)}};
    places[i] = place_of(records[i].key);
    origins[i] = (uint32_t)i;
  }
  qsort(origins, n, sizeof *origins, compare_origins);

  const size_t own = end - first, bytes = 4 * own * sizeof(record);
  const strake_sort_args host = make_args(kind, own, (char *)expected);
  memset(expected, UNTOUCHED, bytes);
  for (size_t i = 0; i < own; i++) store_record(host.keys, host.values, i, &records[first + i]);
  CHECK_OK(strake_copy(policy, memory, expected, bytes));
  for (size_t i = 0; i < own; i++)
    store_record(host.sorted_keys.kind ? host.sorted_keys : host.keys,
                 host.sorted_values.kind ? host.sorted_values : host.values, i,
                 &records[origins[first + i]]);

  const strake_sort_args args = make_args(kind, own, memory);
  CHECK_OK(strake_mpi_sort(policy, MPI_COMM_WORLD, &args));
  CHECK_OK(strake_copy(policy, found, memory, bytes));
  CHECK(memcmp(found, expected, bytes) == 0);
}

void test_sort(strake_policy *policy) {
  static const size_t sizes[] = {0, 1, 2, 5, 17, 100, 1000, 3001};
  const char *asked = getenv("STRAKE_TEST_DRAWS");
  const size_t draws = asked ? strtoul(asked, NULL, 10) : DRAWS;
  void *memory;
  CHECK_OK(strake_alloc(policy, 4 * sizeof(record) * MOST_ITEMS, &memory));
  for (size_t draw = 0; draw < draws; draw++) {
    size_t n = sizes[next_random() % (sizeof sizes / sizeof *sizes)], first, end;
    if (draw % 4 == 0 && ranks > 1) {
      /* One rank has enough for a deal, and the cuts fall among the rest. */
      const int richest = (int)(next_random() % (uint32_t)ranks);
      n = MOST_ITEMS;
      draw_part(n - (1 << 16), &first, &end);
      first += rank > richest ? 1 << 16 : 0;
      end += rank >= richest ? 1 << 16 : 0;
    } else {
      draw_part(n, &first, &end);
    }
    check_sort(policy, memory, (form)(draw % FORMS), (spread)(next_random() % SPREADS), n, first,
               end);
  }
  CHECK_OK(strake_free(policy, memory));
}
