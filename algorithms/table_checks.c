#include "algorithms/arguments.h"
#include "algorithms/limit.h"
#include "algorithms/table.h"
#include "policy/error.h"
#include "policy/types.h"

static strake_status check_indices(const strake_column *column, size_t n) {
  if (!column->out.kind)
    return STRAKE_INVALID("%s is strake_index() or strake_position(), so %s must be set",
                          column->in_name, column->out_name);
  if (column->out.kind == STRAKE_VIEW_DISCARD) return STRAKE_OK;
  return strake_check_holds_index(column->out_name, column->out.type, n);
}

static strake_status check_column(const strake_table *table, strake_column *column) {
  const size_t n = table->n, place = (size_t)(column - table->column);
  const bool is_key = place<table->keys, may_be_index = place> 0 && place + 1 == table->columns;
  const bool counts_rows = table->row_length && column->in.kind == STRAKE_VIEW_POSITION;
  /* A table is one segment. */
  if (may_be_index && column->in.kind == STRAKE_VIEW_POSITION) column->in.kind = STRAKE_VIEW_INDEX;
  const unsigned in_kinds = STRAKE_IN_MEMORY | (may_be_index ? STRAKE_KIND(INDEX) : 0);
  STRAKE_TRY(strake_check_view(column->in_name, in_kinds, n, &column->in));
  STRAKE_TRY(strake_check_view(column->out_name, STRAKE_IN_MEMORY | STRAKE_KIND(DISCARD), n,
                               &column->out));
  if (is_key && !table->has_less && !strake_type_is_builtin(column->in.type))
    return STRAKE_INVALID("%s: %s is not a built-in type", column->in_name,
                          strake_type_name(column->in.type));
  if (column->in.kind == STRAKE_VIEW_INDEX)
    return check_indices(column, counts_rows ? table->row_length : n);
  if (!strake_view_in_memory(column->out) || column->out.type == column->in.type) return STRAKE_OK;
  return STRAKE_INVALID("%s: its type, %s, is not that of %s, %s", column->out_name,
                        strake_type_name(column->out.type), column->in_name,
                        strake_type_name(column->in.type));
}

static strake_view destination(const strake_column *column) {
  return column->out.kind ? column->out : column->in;
}

/* Whether a key needs no moving of its own, since it goes along with a struct that holds it. */
static bool moves_with_struct(const strake_table *table, const strake_column *field) {
  for (const strake_column *whole = table->column; whole < table->column + table->columns;
       whole++) {
    const strake_view to = destination(whole);
    if (whole == field || !strake_is_field(field->in, whole->in, table->n) ||
        !strake_view_in_memory(to))
      continue;
    if (!field->out.kind) return true;
    if (strake_is_field(field->out, to, table->n) &&
        (uintptr_t)field->out.data - (uintptr_t)to.data ==
            (uintptr_t)field->in.data - (uintptr_t)whole->in.data)
      return true;
  }
  return false;
}

static strake_status check_output(const strake_table *table, const strake_column *column) {
  const size_t n = table->n;
  const char *name = column->out_name;
  const bool is_in_place = strake_same_items(column->out, column->in, n);
  STRAKE_TRY(strake_check_output_overlap(name, column->out, n, NULL, 0, 0));
  STRAKE_TRY(strake_check_apart(name, column->out, n, "limit", table->limit, 1));
  for (const strake_column *other = table->column; other < table->column + table->columns;
       other++) {
    if (other < column)
      STRAKE_TRY(strake_check_apart(name, column->out, n, other->out_name, other->out, n));
    if (!is_in_place || !strake_is_field(other->in, column->in, n))
      STRAKE_TRY(strake_check_apart(name, column->out, n, other->in_name, other->in, n));
  }
  return STRAKE_OK;
}

static strake_status check_input(const strake_table *table, const strake_column *column) {
  const size_t n = table->n;
  for (const strake_column *other = table->column; other < column; other++)
    if (!strake_is_field(other->in, column->in, n) && !strake_is_field(column->in, other->in, n))
      STRAKE_TRY(strake_check_apart(column->in_name, column->in, n, other->in_name, other->in, n));
  return STRAKE_OK;
}

strake_status strake_check_table(const strake_policy *policy, strake_table *table) {
  strake_column *const first = table->column, *const end = first + table->columns;
  for (strake_column *column = first; column < end; column++)
    STRAKE_TRY(check_column(table, column));
  STRAKE_TRY(strake_check_limit(policy, &table->limit));
  for (strake_column *key = first; key < first + table->keys; key++)
    if (moves_with_struct(table, key)) key->out = strake_discard();
  for (strake_column *column = first; column < end; column++) {
    if (!column->out.kind) column->out_name = column->in_name;
    column->out = column->out.kind == STRAKE_VIEW_DISCARD ? (strake_view){0} : destination(column);
  }
  for (const strake_column *column = end; column-- > first;)
    STRAKE_TRY(check_output(table, column));
  for (const strake_column *column = first; column < end; column++)
    STRAKE_TRY(check_input(table, column));
  return STRAKE_OK;
}
