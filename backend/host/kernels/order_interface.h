/* The loops that compare keys, for seq and cpu. Their text is compiled into the library for
 * built-in keys, and at run time for a user's `less`. Either way it follows a definition of
 *
 *   strake_comparer                  passed by value, with the key's `size`, a constant
 *   strake_held, strake_hold(comparer, const char *key)
 *   bool strake_before(comparer, strake_held, strake_held)
 *
 * Whatever that answers, every loop ends, and reads and writes only what it was given. */
#ifndef STRAKE_HOST_KERNELS_ORDER_INTERFACE_H
#define STRAKE_HOST_KERNELS_ORDER_INTERFACE_H

#define STRAKE_ORDER_INLINE static inline __attribute__((__always_inline__, __unused__))

/* What the loops know of a strake_order. */
typedef struct strake_host_order {
  const strake_view *context;
  uint64_t flip;        /* of a built-in key's rank */
  uint64_t most_ranked; /* reals of any greater magnitude are equal, and greatest */
} strake_host_order;

/* Keys from `first` up to `end`. */
typedef struct strake_key_run {
  const char *data;
  int64_t stride;
  size_t first, end;
} strake_key_run;

/* Which items a merge keeps: those of `a` or `b` with no partner, and one or both of a pair. */
enum { STRAKE_LONE_A = 1, STRAKE_LONE_B = 2, STRAKE_PAIRED_A = 4, STRAKE_PAIRED_B = 8 };

/* An entry names an item of a tile by its distance from the tile's first in its array, and has this
 * bit if that is `b`. */
#define STRAKE_FROM_B 0x80000000u

/* How many items of each array come first in their merge. */
typedef struct strake_path_point {
  size_t a, b;
} strake_path_point;

typedef struct strake_merge_tile {
  strake_key_run a, b;
  strake_path_point last; /* zero, or as the last tile left it, which shortens the next search */
} strake_merge_tile;

/* Narrows `tile` from the whole arrays to `count` items of their merge, from item `first` on. A set
 * operation's tile may have one more or less, to keep pairs together. Lists the entries of the
 * items that are kept, in room for count + 1, and returns how many. */
typedef size_t strake_merge_loop(const strake_host_order *order, unsigned keeps, size_t first,
                                 size_t count, strake_merge_tile *tile, uint32_t *entries);

enum { STRAKE_SEARCH_BATCH = 960 };

/* Finds the bounds of 1 to STRAKE_SEARCH_BATCH needles. Either output may be NULL. */
typedef void strake_search_loop(const strake_host_order *order, strake_key_run sorted,
                                strake_key_run needles, size_t *lower, size_t *upper);

STRAKE_ORDER_INLINE size_t strake_least(size_t a, size_t b) { return a < b ? a : b; }

#define STRAKE_KEY_AT(comparer, run, i) \
  strake_hold(comparer, (run).data + (int64_t)(i) * (run).stride)

#endif
