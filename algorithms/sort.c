#include "algorithms/order.h"
#include "algorithms/segments.h"
#include "algorithms/table.h"
#include "policy/compiler.h"
#include "policy/names.h"
#include "policy/struct_size.h"
#include "policy/trace.h"
#include "policy/types.h"
#include "policy/vtable.h"

static bool is_unset(strake_view view) { return !view.kind && !view.data && !view.type; }

static strake_status check_bit_range(const strake_table *table) {
  const strake_type type = table->column[0].in.type;
  if (table->bits == 0)
    return table->low_bit ? STRAKE_INVALID("low_bit is set, but bits is not") : STRAKE_OK;
  if (table->has_less) return STRAKE_INVALID("bits is set, but less gives the order");
  if (!strake_type_is_integer(type))
    return STRAKE_INVALID("bits: keys of %s are not integers", strake_type_name(type));
  if ((uint64_t)table->low_bit + table->bits > 8 * strake_type_size(type))
    return STRAKE_INVALID("bits: %u from bit %u go past the %zu bits of %s", table->bits,
                          table->low_bit, 8 * strake_type_size(type), strake_type_name(type));
  return STRAKE_OK;
}

/* `rows` has the checked segments, if there are any. */
static strake_status sort_in_segments(strake_policy *policy, const strake_sort_args *args,
                                      const strake_table *table, const strake_order *order,
                                      const strake_segmented_job *rows) {
  const strake_column *key = &table->column[0], *value = &table->column[1];
  const bool is_whole = !rows->row_length && !rows->offsets.kind;
  strake_segmented_sort_job job = {.n = table->n,
                                   .order = *order,
                                   .low_bit = table->low_bit,
                                   .bits = table->bits,
                                   .keys = key->in,
                                   .sorted_keys = key->out,
                                   .overwrites_keys = strake_is_overwritten(table, key),
                                   .limit = table->limit,
                                   .row_length = is_whole ? table->n : rows->row_length,
                                   .offsets = rows->offsets,
                                   .segments = is_whole ? 1 : rows->segments,
                                   .offset_base = args->offset_base};
  if (value->out.kind) {
    job.values = args->values.kind == STRAKE_VIEW_POSITION ? args->values : value->in;
    job.sorted_values = value->out;
    job.overwrites_values = strake_is_overwritten(table, value);
  }
  if (job.n == 0 || job.segments == 0 || (!key->out.kind && !value->out.kind)) return STRAKE_OK;
  for (const strake_column *each = key; each <= value; each++)
    STRAKE_TRY(strake_check_apart(each->out_name, each->out, job.n, "offsets", job.offsets,
                                  job.segments + 1));
  if (!STRAKE_HAS_SLOT(policy->backend, segmented_sort))
    return STRAKE_UNSUPPORTED("%s: the %s backend does not support it",
                              order->less      ? "less"
                              : job.row_length ? "row_length"
                                               : "offsets",
                              policy->backend->name);
  return policy->backend->segmented_sort(policy, &job);
}

strake_status strake_sort_sized(strake_policy *policy, const strake_sort_args *args, size_t size) {
  STRAKE_TRACE("strake_sort");
  STRAKE_DIVERT_TO_COMPILER(sort, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, sort);
  strake_sort_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, offsetof(strake_sort_args, limit)));
  if (!given.keys.kind) return STRAKE_INVALID("keys is not set");
  if (is_unset(given.values) && !is_unset(given.sorted_values))
    return STRAKE_INVALID("sorted_values is set, but values is not");
  strake_segmented_job rows = {
      .row_length = given.row_length,
      .offsets = given.offsets,
      .segments = given.segments,
      .scan = {.n = given.n, .limit = given.limit, .offset_base = given.offset_base}};
  STRAKE_TRY(strake_check_segments(&rows));
  strake_table table = {
      .n = given.n,
      .columns = is_unset(given.values) ? 1 : 2,
      .keys = 1,
      .column = {{"keys", "sorted_keys", given.keys, given.sorted_keys, given.descending},
                 {"values", "sorted_values", given.values, given.sorted_values, false}},
      .limit = given.limit,
      .nans_greatest = given.nans_greatest,
      .low_bit = given.low_bit,
      .bits = given.bits,
      .has_less = given.less != NULL,
      .row_length = rows.row_length};
  STRAKE_TRY(strake_check_table(policy, &table));
  STRAKE_TRY(check_bit_range(&table));
  strake_order order = STRAKE_ORDER_OF(given);
  strake_value_store values;
  values.policy = policy;
  values.used = 0;
  STRAKE_TRY(strake_check_order("keys", table.column[0].in.type, &order, &values));
  if (order.less || rows.offsets.kind || rows.segments > 1)
    return sort_in_segments(policy, &given, &table, &order, &rows);
  return strake_sort_table(policy, &table);
}

static strake_status list_columns(const strake_sort_columns_args *args, strake_table *table) {
  for (size_t j = 0; j < STRAKE_MAX_COLUMNS; j++) {
    const char *in_name = strake_input_names[j], *out_name = strake_output_names[j];
    if (is_unset(args->in[j])) {
      if (is_unset(args->out[j])) continue;
      return STRAKE_INVALID("%s is set, but %s is not", out_name, in_name);
    }
    if (j != table->columns)
      return STRAKE_INVALID("%s is set, but %s is not", in_name,
                            strake_input_names[table->columns]);
    if (is_unset(args->out[j]) != is_unset(args->out[0]))
      return STRAKE_INVALID(
          "%s: give an output for each input, or none; strake_discard() drops one",
          is_unset(args->out[0]) ? strake_output_names[0] : out_name);
    table->column[table->columns++] =
        (strake_column){in_name, out_name, args->in[j], args->out[j], args->descending[j]};
  }
  if (table->columns == 0) return STRAKE_INVALID("in[0] is not set");
  if (table->keys > table->columns)
    return STRAKE_INVALID("key_inputs: %zu is more than the %zu inputs", table->keys,
                          table->columns);
  for (size_t j = table->keys; j < STRAKE_MAX_COLUMNS; j++)
    if (args->descending[j])
      return STRAKE_INVALID("descending[%zu] is set, but in[%zu] is no key", j, j);
  return STRAKE_OK;
}

strake_status strake_sort_columns_sized(strake_policy *policy, const strake_sort_columns_args *args,
                                        size_t size) {
  STRAKE_TRACE("strake_sort_columns");
  STRAKE_DIVERT_TO_COMPILER(sort_columns, policy, args, size);
  STRAKE_REQUIRE_SLOT(policy, sort);
  strake_sort_columns_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, sizeof given));
  strake_table table = {.n = given.n,
                        .keys = given.key_inputs ? given.key_inputs : 1,
                        .limit = given.limit,
                        .nans_greatest = given.nans_greatest};
  STRAKE_TRY(list_columns(&given, &table));
  STRAKE_TRY(strake_check_table(policy, &table));
  return strake_sort_table(policy, &table);
}
