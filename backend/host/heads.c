#include "backend/host/heads.h"

#include <string.h>

#include "backend/host/kernel.h"
#include "backend/host/keys.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items, strake_text_host_heads, NULL};
static const strake_kernel_text text = {.name = "host heads", .files = files};

strake_status strake_heads_of_runs(const strake_policy *policy, const strake_view *keys,
                                   size_t key_count, const strake_scan_job *scan,
                                   strake_head_loop *integer_loop, strake_head_finder *finder) {
  memcpy(finder->keys, keys, key_count * sizeof *keys);
  finder->key_count = key_count;
  const bool is_plain =
      key_count == 1 && keys->kind == STRAKE_VIEW_ARRAY && strake_type_is_integer(keys->type);
  finder->loop = is_plain ? integer_loop : strake_mark_heads;
  if (!scan->equal) return STRAKE_OK;
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_scan(scan, &request.binding);
  strake_bind_keys(keys, key_count, scan->equal, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  finder->loop = *(strake_head_loop *const *)kernel;
  return STRAKE_OK;
}

strake_status strake_heads_of_segments(const strake_policy *policy, const strake_segmented_job *job,
                                       strake_head_loop *integer_loop, strake_head_finder *finder) {
  strake_view keys = job->keys;
  if (!job->scan.equal && keys.type >= STRAKE_F32 && keys.type <= STRAKE_BF16)
    keys.type = keys.type == STRAKE_F64   ? STRAKE_U64
                : keys.type == STRAKE_F32 ? STRAKE_U32
                                          : STRAKE_U16;
  return strake_heads_of_runs(policy, &keys, 1, &job->scan, integer_loop, finder);
}
