#include "backend/host/find.h"

#include "backend/host/kernel.h"
#include "backend/host/kernels/first_match.h"
#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items, strake_text_host_first_match,
                                    strake_text_host_find, NULL};
static const strake_kernel_text text = {
    .name = "host find", .files = files, .constants = {"STRAKE_ITEM_BYTES"}};

/* Items are tested as bits, of which a real zero may have its sign. */
#define DEFINE_LOOP(bits)                                                                   \
  static size_t find_##bits(const strake_view *in, size_t first, size_t end) {              \
    typedef uint##bits##_t __attribute__((may_alias)) item;                                 \
    const item mask = UINT##bits##_MAX >> !strake_type_is_integer(in->type);                \
    if (in->kind != STRAKE_VIEW_ARRAY) {                                                    \
      while (first < end && !(*(const item *)strake_view_item(*in, first) & mask)) first++; \
      return first;                                                                         \
    }                                                                                       \
    const item *items = in->data;                                                           \
    STRAKE_RETURN_FIRST_MATCH(item, i, first, end, items[i] & mask);                        \
  }
DEFINE_LOOP(8)
DEFINE_LOOP(16)
DEFINE_LOOP(32)
DEFINE_LOOP(64)

static size_t find_index(const strake_view *in, size_t first, size_t end) {
  (void)in;
  return strake_min(strake_max(first, 1), end);
}

strake_status strake_find_loop_of(const strake_policy *policy, const strake_transform_job *items,
                                  strake_find_loop **loop) {
  static strake_find_loop *const by_size[] = {
      [1] = find_8, [2] = find_16, [4] = find_32, [8] = find_64};
  const size_t size = strake_type_size(items->in[0].type);
  if (!items->when) {
    *loop = items->in[0].kind == STRAKE_VIEW_INDEX ? find_index : by_size[size];
    return STRAKE_OK;
  }
  strake_kernel_request request = {.key = {.text = &text, .constants = {(uint32_t)size}}};
  strake_bind_transform(items, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  *loop = *(strake_find_loop *const *)kernel;
  return STRAKE_OK;
}
