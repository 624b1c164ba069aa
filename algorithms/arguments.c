#include "algorithms/arguments.h"

#include <string.h>

#include "algorithms/overlap.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/tokens.h"
#include "policy/types.h"
#include "policy/vtable.h"

static bool span_overflows(strake_view view, size_t n) {
  const uintptr_t address = (uintptr_t)view.data;
  const size_t size = strake_type_size(view.type);
  size_t reach;
  if (__builtin_mul_overflow(n - 1, strake_magnitude(view.stride), &reach) ||
      reach > PTRDIFF_MAX - size)
    return true;
  return view.stride < 0 ? reach >= address : reach + size > UINTPTR_MAX - address;
}

static bool is_counted(strake_view view) {
  return view.kind == STRAKE_VIEW_INDEX || strake_view_follows_segments(view);
}

static strake_status check_address(const char *name, size_t n, strake_view view) {
  const size_t align = strake_type_align(view.type);
  const bool on_host = view.kind == STRAKE_VIEW_VALUE || view.kind == STRAKE_VIEW_RESULT;
  if (n == 0 || is_counted(view)) return STRAKE_OK;
  if (!view.data && view.kind != STRAKE_VIEW_POINTER)
    return STRAKE_INVALID("%s: data is NULL", name);
  if (on_host) view.stride = (int64_t)strake_type_size(view.type);
  if (!on_host && ((uintptr_t)view.data | (uint64_t)view.stride) & (align - 1))
    return STRAKE_INVALID(
        "%s: misaligned: address %p and stride %lld must be multiples of %zu, "
        "the alignment of %s",
        name, view.data, (long long)view.stride, align, strake_type_name(view.type));
  if (span_overflows(view, n))
    return STRAKE_INVALID("%s: n = %zu items overflow the address space", name, n);
  return STRAKE_OK;
}

strake_status strake_check_given_view(const char *name, unsigned kinds, size_t n,
                                      strake_view *view) {
  static const char *const makers[] = {
      "an empty view", "strake_array",   "strake_strided", "strake_value",   "strake_result",
      "strake_index",  "strake_pointer", "strake_discard", "strake_segment", "strake_position"};
  if (view->kind >= STRAKE_COUNT_OF(makers))
    return STRAKE_INVALID("%s: unknown view kind %u", name, view->kind);
  if (view->kind == STRAKE_VIEW_NONE) return STRAKE_INVALID("%s: the view's kind is not set", name);
  if (!(kinds & 1u << view->kind))
    return STRAKE_INVALID("%s: %s cannot be used here", name, makers[view->kind]);
  if (view->kind == STRAKE_VIEW_DISCARD) {
    *view = strake_discard();
    return STRAKE_OK;
  }
  const int64_t size = (int64_t)strake_type_size(view->type);
  if (size == 0) return STRAKE_INVALID("%s: unknown type %u", name, view->type);
  if (is_counted(*view) && view->type != STRAKE_U64)
    return STRAKE_INVALID("%s: an index has the type u64", name);
  if (n > PTRDIFF_MAX) return STRAKE_INVALID("%s: n = %zu overflows a signed count", name, n);

  if (is_counted(*view)) view->data = NULL;
  if (view->kind == STRAKE_VIEW_STRIDED && (view->stride == size || n <= 1))
    view->kind = STRAKE_VIEW_ARRAY;
  if (view->kind != STRAKE_VIEW_STRIDED) view->stride = view->kind == STRAKE_VIEW_ARRAY ? size : 0;
  return check_address(name, n, *view);
}

strake_status strake_check_views(const char *const *names, unsigned kinds, size_t n,
                                 strake_view *views, size_t capacity, size_t *count) {
  *count = 0;
  for (size_t i = 0; i < capacity; i++) {
    STRAKE_TRY(strake_check_view(names[i], kinds, n, &views[i]));
    if (views[i].kind == STRAKE_VIEW_NONE) continue;
    if (i != *count) return STRAKE_INVALID("%s is set, but %s is not", names[i], names[*count]);
    ++*count;
  }
  return STRAKE_OK;
}

strake_status strake_check_host(strake_policy *policy, const char *name, strake_view view) {
  if (!view.data || !STRAKE_HAS_SLOT(policy->backend, check_host)) return STRAKE_OK;
  return policy->backend->check_host(policy, name, view);
}

strake_status strake_keep_value(const char *name, strake_view *view, strake_value_store *store) {
  if (view->kind != STRAKE_VIEW_VALUE) return STRAKE_OK;
  STRAKE_TRY(strake_check_host(store->policy, name, *view));
  const size_t size = strake_type_size(view->type);
  char *copy = store->bytes + store->used;
  /* With n = 0 an input may be NULL. */
  view->data = view->data ? memcpy(copy, view->data, size) : memset(copy, 0, size);
  store->used += strake_round_up(size, STRAKE_MAX_TYPE_ALIGN);
  return STRAKE_OK;
}

strake_status strake_keep_values(const char *const *names, strake_view *views, size_t count,
                                 strake_value_store *store) {
  size_t value_bytes = 0;
  for (size_t i = 0; i < count; i++) {
    if (views[i].kind == STRAKE_VIEW_VALUE) value_bytes += strake_type_size(views[i].type);
    if (value_bytes > STRAKE_MAX_VALUE_BYTES)
      return STRAKE_UNSUPPORTED("%s: the values of a call are past the limit of %d bytes", names[i],
                                STRAKE_MAX_VALUE_BYTES);
    STRAKE_TRY(strake_keep_value(names[i], &views[i], store));
  }
  return STRAKE_OK;
}

strake_status strake_check_inputs(size_t n, strake_view *in, size_t *count,
                                  strake_value_store *store) {
  return strake_check_inputs_of(STRAKE_INPUT_KINDS, n, in, count, store);
}

strake_status strake_check_inputs_of(unsigned kinds, size_t n, strake_view *in, size_t *count,
                                     strake_value_store *store) {
  if (n > PTRDIFF_MAX) return STRAKE_INVALID("n: %zu overflows a signed 64-bit count", n);
  STRAKE_TRY(strake_check_views(strake_input_names, kinds, n, in, STRAKE_MAX_INPUTS, count));
  return strake_keep_values(strake_input_names, in, *count, store);
}

bool strake_same_items(strake_view a, strake_view b, size_t n) {
  return a.data == b.data && (a.stride == b.stride || n == 1) &&
         strake_type_size(a.type) == strake_type_size(b.type);
}

bool strake_is_field(strake_view part, strake_view whole, size_t n) {
  if (!strake_view_in_memory(part) || !strake_view_in_memory(whole)) return false;
  const size_t offset = (uintptr_t)part.data - (uintptr_t)whole.data;
  const size_t room = strake_type_size(whole.type), size = strake_type_size(part.type);
  return size <= room && offset <= room - size && (part.stride == whole.stride || n <= 1);
}

strake_status strake_check_apart(const char *a_name, strake_view a, size_t a_count,
                                 const char *b_name, strake_view b, size_t b_count) {
  if (a_count && b_count && strake_view_in_memory(a) && strake_view_in_memory(b) &&
      strake_views_overlap(a, a_count, b, b_count))
    return STRAKE_INVALID("%s overlaps %s", a_name, b_name);
  return STRAKE_OK;
}

strake_status strake_check_output_overlap(const char *name, strake_view out, size_t out_count,
                                          const strake_view *in, size_t inputs, size_t n) {
  if (out.kind == STRAKE_VIEW_STRIDED && strake_magnitude(out.stride) < strake_type_size(out.type))
    return STRAKE_INVALID("%s overlaps itself: its stride, %lld, is less than an item", name,
                          (long long)out.stride);
  for (size_t i = 0; i < inputs; i++)
    /* An input of stride 0 is read again after the output's one item is stored. */
    if (!strake_same_items(out, in[i], in[i].stride ? out_count : n))
      STRAKE_TRY(strake_check_apart(name, out, out_count, strake_input_names[i], in[i], n));
  return STRAKE_OK;
}

strake_status strake_check_holds(const char *name, strake_type type, const char *what,
                                 size_t most) {
  if (!strake_type_is_integer(type))
    return STRAKE_INVALID("%s: %s is not an integer type", name, strake_type_name(type));
  if (most > strake_type_most(type))
    return STRAKE_INVALID("%s: %s cannot hold %s = %zu", name, strake_type_name(type), what, most);
  return STRAKE_OK;
}

strake_status strake_check_holds_count(const char *name, strake_type type, size_t n) {
  return strake_check_holds(name, type, "n", n);
}

strake_status strake_check_holds_index(const char *name, strake_type type, size_t n) {
  return strake_check_holds(name, type, "n - 1", n ? n - 1 : 0);
}

strake_status strake_check_conversion(const char *from_name, strake_view from, const char *to_name,
                                      strake_type to) {
  if (from.kind == STRAKE_VIEW_NONE) return STRAKE_INVALID("%s is not set", from_name);
  if (from.kind == STRAKE_VIEW_POINTER)
    return STRAKE_INVALID("%s: a pointer does not convert to %s, the type of %s", from_name,
                          strake_type_name(to), to_name);
  return STRAKE_OK;
}

bool strake_source_may_define(const char *source, const char *name) {
  if (strstr(source, name) || strchr(source, '\\')) return true;
  return strchr(source, '#') && (strstr(source, "##") || strstr(source, "include"));
}

strake_status strake_check_function(const char *argument, const char *function,
                                    const char *source) {
  if (!function) return STRAKE_OK;
  STRAKE_TRY(strake_check_identifier(argument, function));
  if (!source) return STRAKE_INVALID("%s: source is NULL, so there is no %s", argument, function);
  if (!strake_source_may_define(source, function))
    return STRAKE_INVALID("%s: source defines no function %s", argument, function);
  return STRAKE_OK;
}

strake_status strake_check_source(const char **source, bool needed) {
  if (*source && strnlen(*source, STRAKE_MAX_SOURCE_LENGTH + 1) > STRAKE_MAX_SOURCE_LENGTH)
    return STRAKE_UNSUPPORTED("source is past the limit of %d bytes", STRAKE_MAX_SOURCE_LENGTH);
  if (!needed) *source = NULL;
  if (needed && !*source) *source = "";
  return STRAKE_OK;
}

bool strake_any_user_type(const strake_view *views, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (views[i].kind != STRAKE_VIEW_NONE && !strake_type_is_builtin(views[i].type)) return true;
  return false;
}
