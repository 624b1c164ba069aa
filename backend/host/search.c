#include "backend/host/search.h"

#include "backend/host/builtin_comparer.h"
#include "backend/host/counts.h"
#include "backend/host/kernels/search_loop.h"
#include "embedded.h"
#include "policy/error.h"

static const char *const files[] = {
    strake_text_host_items,       strake_text_host_order_interface, strake_text_host_user_comparer,
    strake_text_host_search_loop, strake_text_host_search,          NULL};
static const strake_kernel_text text = {.name = "host search", .files = files};

#define DEFINE_LOOP(name, size, is_real)                                                          \
  static void name(const strake_host_order *order, strake_key_run sorted, strake_key_run needles, \
                   size_t *lower, size_t *upper) {                                                \
    strake_search_keys(STRAKE_BUILTIN_COMPARER(order, size, is_real), sorted, needles, lower,     \
                       upper);                                                                    \
  }
STRAKE_BUILTIN_COMPARERS(DEFINE_LOOP)

strake_status strake_search_prepare(const strake_policy *policy, const strake_search_job *job,
                                    strake_host_search *search) {
  static strake_search_loop *const loops[2][9] = {STRAKE_BUILTIN_COMPARERS(STRAKE_LOOP_BY_KEY)};
  const strake_type type = job->order.key_type;
  *search = (strake_host_search){
      .job = job,
      .n = strake_host_limited(policy, job->n, job->limit),
      .sorted_n = strake_host_limited(policy, job->sorted_n, job->sorted_limit),
      .order = strake_host_order_of(&job->order)};
  if (!job->order.less) {
    search->loop = loops[!strake_type_is_integer(type)][strake_type_size(type)];
    return STRAKE_OK;
  }
  const void *kernel;
  STRAKE_TRY(strake_compile_for_less(policy, &job->order, &text, &kernel));
  search->loop = *(strake_search_loop *const *)kernel;
  return STRAKE_OK;
}

STRAKE_ORDER_INLINE void store_sized(strake_view to, size_t size, size_t first,
                                     const size_t *bounds, size_t count) {
  for (size_t j = 0; j < count; j++) memcpy(strake_view_item(to, first + j), &bounds[j], size);
}

static void store(strake_view to, size_t first, const size_t *bounds, size_t count) {
  switch (strake_type_size(to.type)) {
    case 1: store_sized(to, 1, first, bounds, count); break;
    case 2: store_sized(to, 2, first, bounds, count); break;
    case 4: store_sized(to, 4, first, bounds, count); break;
    case 8: store_sized(to, 8, first, bounds, count); break;
    default: break;
  }
}

static void search_batch(const strake_host_search *search, size_t first, size_t count) {
  const strake_search_job *job = search->job;
  size_t lower[STRAKE_SEARCH_BATCH], upper[STRAKE_SEARCH_BATCH];
  uint64_t indices[STRAKE_SEARCH_BATCH];
  strake_key_run needles = strake_run_of(job->needles, first, first + count);
  if (job->needles.kind == STRAKE_VIEW_INDEX) {
    /* A key is the low bytes of an index. One that no key could equal is not searched for. */
    const uint64_t most = strake_type_most(job->sorted.type);
    const size_t searched = first > most ? 0 : strake_min(count - 1, most - first) + 1;
    for (size_t j = 0; j < searched; j++) indices[j] = first + j;
    for (size_t j = searched; j < count; j++)
      lower[j] = upper[j] = job->order.descending ? 0 : search->sorted_n;
    needles = (strake_key_run){(const char *)indices, sizeof *indices, 0, searched};
  }
  if (needles.first < needles.end)
    search->loop(&search->order, strake_run_of(job->sorted, 0, search->sorted_n), needles,
                 job->lower.kind ? lower : NULL, job->upper.kind ? upper : NULL);
  store(job->lower, first, lower, count);
  store(job->upper, first, upper, count);
}

void strake_search_range(const strake_host_search *search, size_t first, size_t count) {
  for (size_t done = 0; done < count; done += STRAKE_SEARCH_BATCH)
    search_batch(search, first + done, strake_min(count - done, STRAKE_SEARCH_BATCH));
}
