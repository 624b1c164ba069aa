/* Finds the items that start runs, by the built-in rule or by the user's `equal`. */
#ifndef STRAKE_HOST_HEADS_H
#define STRAKE_HOST_HEADS_H

#include <strake/backend.h>

/* As strake_mark_heads. */
typedef void strake_head_loop(const strake_view *keys, size_t key_count, size_t first, size_t count,
                              uint8_t *heads);

typedef struct strake_head_finder {
  strake_view keys[STRAKE_MAX_KEYS];
  size_t key_count;
  strake_head_loop *loop;
} strake_head_finder;

/* Compiles only the scan's `equal`. `integer_loop` serves one key that is an ARRAY of integers. */
strake_status strake_heads_of_runs(const strake_policy *policy, const strake_view *keys,
                                   size_t key_count, const strake_scan_job *scan,
                                   strake_head_loop *integer_loop, strake_head_finder *finder);

/* The same for a scan by key, in which the two zeros differ. */
strake_status strake_heads_of_segments(const strake_policy *policy, const strake_segmented_job *job,
                                       strake_head_loop *integer_loop, strake_head_finder *finder);

static inline void strake_find_heads(const strake_head_finder *finder, size_t first, size_t count,
                                     uint8_t *heads) {
  finder->loop(finder->keys, finder->key_count, first, count, heads);
}

#endif
