/* What merge_sort.c exports. An item is a key and then its value, padded to the key's alignment.
 * Under any `less`, each function writes every item exactly once. */
#ifndef STRAKE_CPU_KERNELS_MERGE_SORT_INTERFACE_H
#define STRAKE_CPU_KERNELS_MERGE_SORT_INTERFACE_H

typedef struct strake_sorted_runs {
  const void *a, *b;
  size_t a_count, b_count;
} strake_sorted_runs;

typedef struct strake_merge_sort_kernel {
  /* Both arrays are overwritten. */
  void (*sort)(void *items, void *spare, size_t count, bool ends_in_spare,
               const strake_view *context);
  void (*merge)(strake_sorted_runs runs, void *to, const strake_view *context);
  /* How many of the merge's first `count` items come from `a`. */
  size_t (*split)(strake_sorted_runs runs, size_t count, const strake_view *context);
  bool (*is_sorted)(const void *items, size_t count, const strake_view *context);
} strake_merge_sort_kernel;

#endif
