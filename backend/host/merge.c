#include "backend/host/merge.h"

#include <stdalign.h>

#include "backend/host/builtin_comparer.h"
#include "backend/host/kernels/merge_loop.h"
#include "backend/host/scalar.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/merge_job.h"
#include "policy/types.h"

enum { BLOCK = 16, LINE_BYTES = 64, STREAMED_BYTES = 4096 };

static const char *const files[] = {
    strake_text_host_items,      strake_text_host_order_interface, strake_text_host_user_comparer,
    strake_text_host_merge_loop, strake_text_host_merge,           NULL};
static const strake_kernel_text text = {.name = "host merge", .files = files};

#define DEFINE_LOOP(name, size, is_real)                                                         \
  static size_t name(const strake_host_order *order, unsigned keeps, size_t first, size_t count, \
                     strake_merge_tile *tile, uint32_t *entries) {                               \
    return strake_merge_keys(STRAKE_BUILTIN_COMPARER(order, size, is_real), keeps, first, count, \
                             tile, entries);                                                     \
  }
STRAKE_BUILTIN_COMPARERS(DEFINE_LOOP)

strake_status strake_merge_prepare(const strake_policy *policy, const strake_merge_job *job,
                                   strake_host_merge *merge) {
  static strake_merge_loop *const loops[2][9] = {STRAKE_BUILTIN_COMPARERS(STRAKE_LOOP_BY_KEY)};
  const strake_type type = job->order.key_type;
  *merge = (strake_host_merge){.job = job,
                               .order = strake_host_order_of(&job->order),
                               .keeps = (strake_keeps_a(job->keep) ? STRAKE_LONE_A : 0) |
                                        (strake_keeps_b(job->keep) ? STRAKE_LONE_B : 0) |
                                        (strake_keeps_pairs(job->keep) ? STRAKE_PAIRED_A : 0) |
                                        (job->keep == STRAKE_MERGE_ALL ? STRAKE_PAIRED_B : 0)};
  if (!job->order.less) {
    merge->loop = loops[!strake_type_is_integer(type)][strake_type_size(type)];
    return STRAKE_OK;
  }
  const void *kernel;
  STRAKE_TRY(strake_compile_for_less(policy, &job->order, &text, &kernel));
  merge->loop = *(strake_merge_loop *const *)kernel;
  return STRAKE_OK;
}

void strake_merge_list(const strake_host_merge *merge, size_t first, size_t count,
                       strake_kept_items *kept) {
  const strake_merge_job *job = merge->job;
  kept->tile.a = strake_run_of(job->a_keys, 0, job->a_n);
  kept->tile.b = strake_run_of(job->b_keys, 0, job->b_n);
  kept->count = merge->loop(&merge->order, merge->keeps, first, count, &kept->tile, kept->entries);
}

/* The keys or the values of a tile. Each array is indexed by an entry's top bit. */
typedef struct column {
  strake_view from[2];
  size_t first[2];
  size_t size;
  bool is_adjacent; /* in the output too */
} column;

static bool are_in_a_row(const uint32_t *entries) {
  /* Entries of one array ascend, so their differences from the first are at least 0, 1, 2, .... */
  if (entries[BLOCK - 1] - entries[0] != BLOCK - 1) return false;
  uint32_t others = 0;
  for (size_t k = 0; k < BLOCK; k++) others |= entries[k] ^ entries[0];
  return others < STRAKE_FROM_B;
}

STRAKE_ORDER_INLINE void gather_adjacent(const column *items, size_t size, const uint32_t *entries,
                                         size_t count, char *to) {
  /* As integers, since these lie outside the arrays. */
  const uintptr_t origins[2] = {
      (uintptr_t)items->from[0].data + items->first[0] * size,
      (uintptr_t)items->from[1].data + (items->first[1] - STRAKE_FROM_B) * size};
#define ITEM(k) ((const char *)(origins[entries[k] >> 31] + entries[k] * size))
  size_t k = 0;
  for (; k + BLOCK <= count; k += BLOCK) {
    if (are_in_a_row(entries + k)) {
      memcpy(to + k * size, ITEM(k), BLOCK * size);
      continue;
    }
#pragma GCC unroll 8
    for (size_t j = k; j < k + BLOCK; j++) memcpy(to + j * size, ITEM(j), size);
  }
  for (; k < count; k++) memcpy(to + k * size, ITEM(k), size);
#undef ITEM
}

STRAKE_ORDER_INLINE void gather_sized(const column *given, size_t size, const uint32_t *entries,
                                      size_t count, strake_view to) {
  if (given->is_adjacent) {
    gather_adjacent(given, size, entries, count, to.data);
    return;
  }
  const column items = *given;
  for (size_t k = 0; k < count; k++) {
    const strake_view *from = &items.from[entries[k] >> 31];
    const uint64_t i = items.first[entries[k] >> 31] + (entries[k] & ~STRAKE_FROM_B);
    const bool is_index = size <= sizeof i && from->kind == STRAKE_VIEW_INDEX;
    memcpy(strake_view_item(to, k), is_index ? (const char *)&i : strake_view_item(*from, i), size);
  }
}

static void gather(const column *items, const uint32_t *entries, size_t count, strake_view to) {
  switch (items->size) {
    case 1: gather_sized(items, 1, entries, count, to); break;
    case 2: gather_sized(items, 2, entries, count, to); break;
    case 4: gather_sized(items, 4, entries, count, to); break;
    case 8: gather_sized(items, 8, entries, count, to); break;
    case 16: gather_sized(items, 16, entries, count, to); break;
    default: gather_sized(items, items->size, entries, count, to);
  }
}

static void store_column(const strake_host_merge *merge, const strake_kept_items *kept,
                         strake_view a, strake_view b, strake_view to, size_t place) {
  const size_t room = merge->job->capacity, size = strake_type_size(to.type);
  const size_t count = strake_min(kept->count, room - strake_min(place, room));
  if (!to.kind || count == 0) return;
  const column items = {{a, b},
                        {kept->tile.a.first, kept->tile.b.first},
                        size,
                        a.kind == STRAKE_VIEW_ARRAY && to.kind == STRAKE_VIEW_ARRAY &&
                            (b.kind == STRAKE_VIEW_ARRAY || !b.kind)};
  to.data = strake_view_item(to, place);
  if (!merge->stream_copy || to.kind != STRAKE_VIEW_ARRAY || size > LINE_BYTES) {
    gather(&items, kept->entries, count, to);
    return;
  }
  /* After the first, batches start on a line's boundary if any item does. */
  alignas(LINE_BYTES) char batch[STREAMED_BYTES];
  const size_t most = STREAMED_BYTES / size / LINE_BYTES * LINE_BYTES;
  size_t length = most - (uintptr_t)to.data % LINE_BYTES / size;
  for (size_t done = 0; done < count; done += length, length = most) {
    length = strake_min(length, count - done);
    gather(&items, kept->entries + done, length, strake_array(to.type, batch));
    merge->stream_copy(strake_view_item(to, done), batch, length * size);
  }
}

void strake_merge_store(const strake_host_merge *merge, const strake_kept_items *kept,
                        size_t place) {
  const strake_merge_job *job = merge->job;
  store_column(merge, kept, job->a_keys, job->b_keys, job->keys, place);
  store_column(merge, kept, job->a_values, job->b_values, job->values, place);
}

void strake_merge_store_count(const strake_merge_job *job, uint64_t kept) {
  kept = strake_min(kept, job->capacity);
  if (job->count.kind) strake_scalar_convert(job->count.type, job->count.data, STRAKE_U64, &kept);
}
