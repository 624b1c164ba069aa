#include "backend/compiler/calls.h"

#include "policy/arithmetic.h"

static void add_size(strake_call_parts *parts, size_t *size) {
  parts->sizes[parts->size_count++] = size;
}

static void add_views(strake_call_parts *parts, strake_view *views, size_t count) {
  for (size_t k = 0; k < count; k++)
    if (views[k].kind) parts->views[parts->view_count++] = &views[k];
}

/* For the `args` and `parts` in scope. */
#define SIZE(field) add_size(parts, &args->field)
#define VIEW(field) add_views(parts, &args->field, 1)
#define VIEWS(field) add_views(parts, args->field, STRAKE_COUNT_OF(args->field))
#define ITEMS() (parts->source = args->source, SIZE(n), VIEW(limit))
#define SEGMENTS()                                        \
  (VIEW(offsets), args->row_length     ? SIZE(row_length) \
                  : args->offsets.kind ? SIZE(segments)   \
                                       : (void)0)

#define LISTER(name) static void list_##name(strake_##name##_args *args, strake_call_parts *parts)

/* clang-format off */
LISTER(transform) { ITEMS(); SEGMENTS(); VIEWS(in); VIEWS(out); }
LISTER(scan) { ITEMS(); SEGMENTS(); VIEWS(in); VIEW(out); VIEW(init); VIEW(total); VIEW(keys); }
LISTER(reduce) { ITEMS(); SEGMENTS(); VIEWS(in); VIEW(out); VIEW(init); VIEW(at); }
LISTER(reduce_by_key) {
  ITEMS(); SIZE(capacity); VIEWS(keys); VIEWS(in); VIEW(init);
  VIEWS(out_keys); VIEW(out); VIEW(starts); VIEW(count);
}
LISTER(find) { ITEMS(); VIEWS(in); VIEW(at); }
LISTER(copy_if) { ITEMS(); SIZE(capacity); VIEWS(in); VIEWS(out); VIEW(count); }
LISTER(unique) { ITEMS(); SIZE(capacity); VIEWS(in); VIEWS(out); VIEW(count); }
LISTER(partition) { ITEMS(); VIEWS(in); VIEWS(out); VIEWS(rest); VIEW(count); }
LISTER(sort) {
  ITEMS(); SEGMENTS(); VIEW(keys); VIEW(values); VIEW(sorted_keys); VIEW(sorted_values);
  VIEWS(context);
}
LISTER(sort_columns) { SIZE(n); VIEW(limit); VIEWS(in); VIEWS(out); }
LISTER(top_k) {
  SIZE(n); SIZE(k); VIEW(limit); SEGMENTS();
  VIEW(keys); VIEW(values); VIEW(top_keys); VIEW(top_values);
}
LISTER(merge) {
  parts->source = args->source;
  SIZE(a_n); SIZE(b_n); VIEW(a_keys); VIEW(a_values); VIEW(b_keys); VIEW(b_values);
  VIEW(keys); VIEW(values); VIEW(count); VIEWS(context);
}
LISTER(search) {
  ITEMS(); SIZE(sorted_n); VIEW(needles); VIEW(sorted); VIEW(sorted_limit);
  VIEW(lower); VIEW(upper); VIEWS(context);
}
LISTER(adjacent_difference) { ITEMS(); VIEW(in); VIEW(out); }
LISTER(histogram) { ITEMS(); SIZE(bins); VIEWS(in); VIEW(edges); VIEW(weights); VIEW(out); }
/* clang-format on */

strake_call_parts strake_parts_of_call(strake_call *call) {
  strake_call_parts parts = {0};
#define LIST(name) \
  if (call->kind == STRAKE_CALL_##name) list_##name(&call->args.name, &parts);
  STRAKE_CALLS(LIST)
  return parts;
}

#define DEFINE_MAKER(name)                                                                 \
  static strake_status make_##name(strake_policy *policy, const void *args, size_t size) { \
    return strake_##name##_sized(policy, args, size);                                      \
  }
STRAKE_CALLS(DEFINE_MAKER)

#define LIST_KIND(name) {make_##name, sizeof(strake_##name##_args)},
static const struct {
  strake_status (*make)(strake_policy *policy, const void *args, size_t size);
  size_t size;
} kinds[] = {STRAKE_CALLS(LIST_KIND)};

strake_status strake_make_call(strake_policy *policy, strake_call_kind kind, const void *args,
                               size_t size) {
  return kinds[kind].make(policy, args, size);
}

size_t strake_args_size(strake_call_kind kind) { return kinds[kind].size; }
