#include "algorithms/arguments.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

/* An array to sort, and where it goes. */
typedef struct column {
  const char *name;
  const char *sorted_name;
  strake_view given;
  strake_view sorted;
} column;

static strake_status check_column(column *items, size_t n) {
  STRAKE_TRY(strake_check_view(items->name, STRAKE_KIND(ARRAY), n, &items->given));
  STRAKE_TRY(strake_check_view(items->sorted_name, STRAKE_KIND(ARRAY), n, &items->sorted));
  if (!items->sorted.kind) {
    items->sorted = items->given;
    items->sorted_name = items->name;
  } else if (!items->given.kind) {
    return STRAKE_INVALID("%s is set, but %s is not", items->sorted_name, items->name);
  } else if (items->sorted.type != items->given.type) {
    return STRAKE_INVALID("%s: its type, %s, is not that of %s, %s", items->sorted_name,
                          strake_type_name(items->sorted.type), items->name,
                          strake_type_name(items->given.type));
  }
  if (items->sorted.data == items->given.data) return STRAKE_OK;
  return strake_check_apart(items->sorted_name, items->sorted, n, items->name, items->given, n);
}

static strake_status check_columns_apart(const column *keys, const column *values, size_t n) {
  STRAKE_TRY(strake_check_apart(values->sorted_name, values->sorted, n, keys->sorted_name,
                                keys->sorted, n));
  STRAKE_TRY(
      strake_check_apart(values->sorted_name, values->sorted, n, keys->name, keys->given, n));
  STRAKE_TRY(
      strake_check_apart(keys->sorted_name, keys->sorted, n, values->name, values->given, n));
  if (strake_same_items(keys->given, values->given, n)) return STRAKE_OK;
  return strake_check_apart(values->name, values->given, n, keys->name, keys->given, n);
}

strake_status strake_sort_sized(strake_policy *policy, const strake_sort_args *args, size_t size) {
  STRAKE_TRACE("strake_sort");
  STRAKE_REQUIRE_SLOT(policy, sort);
  strake_sort_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  if (!given.keys.kind) return STRAKE_INVALID("keys is not set");
  column keys = {"keys", "sorted_keys", given.keys, given.sorted_keys};
  column values = {"values", "sorted_values", given.values, given.sorted_values};
  STRAKE_TRY(check_column(&keys, given.n));
  if (!strake_type_is_builtin(keys.given.type))
    return STRAKE_INVALID("keys: %s is not a built-in type", strake_type_name(keys.given.type));
  STRAKE_TRY(check_column(&values, given.n));
  STRAKE_TRY(check_columns_apart(&keys, &values, given.n));

  const strake_sort_job job = {.n = given.n,
                               .key_type = keys.given.type,
                               .keys = keys.given.data,
                               .sorted_keys = keys.sorted.data,
                               .value_size = strake_type_size(values.given.type),
                               .value_align = strake_type_align(values.given.type),
                               .values = values.given.data,
                               .sorted_values = values.sorted.data,
                               .descending = given.descending};
  return job.n ? policy->backend->sort(policy, &job) : STRAKE_OK;
}
