/* Sorts a table with the backend's sort of one or two adjacent arrays, and its gather. */
#include "algorithms/table.h"

#include "algorithms/temporaries.h"
#include "policy/types.h"
#include "policy/vtable.h"

/* A strided value above this is gathered once, rather than packed, sorted and unpacked. */
enum { MAX_PACKED_BYTES = 8 };

static strake_sort_job job_of(const strake_table *table, const strake_column *key,
                              const strake_column *value) {
  return (strake_sort_job){
      .n = table->n,
      .key_type = key->in.type,
      .keys = key->in.data,
      .sorted_keys = key->out.data,
      .value_size = strake_type_size(value->out.type),
      .value_align = strake_type_align(value->out.type),
      .values = value->in.data,
      .sorted_values = value->out.data,
      .descending = key->descending,
      .limit = table->limit,
      .low_bit = table->low_bit,
      .bits = table->bits,
      .nans_greatest = table->nans_greatest && !strake_type_is_integer(key->in.type),
      .values_are_indices = value->in.kind == STRAKE_VIEW_INDEX};
}

static strake_status sort_pair(strake_policy *policy, const strake_table *table,
                               const strake_column *key, const strake_column *value) {
  const strake_sort_job job = job_of(table, key, value);
  const char *form = job.bits                 ? "bits"
                     : job.nans_greatest      ? "nans_greatest"
                     : job.values_are_indices ? "strake_index()"
                     : !job.sorted_keys       ? "strake_discard()"
                                              : NULL;
  if (form) STRAKE_TRY(strake_require_feature(policy, STRAKE_FEATURE_SORT_FORMS, form));
  return policy->backend->sort(policy, &job);
}

static strake_gather_job empty_gather(const strake_table *table) {
  return (strake_gather_job){.n = table->n, .limit = table->limit};
}

static void add_move(strake_gather_job *job, const strake_column *column, strake_view from,
                     strake_view to, strake_view indices) {
  job->column[job->columns++] =
      (strake_gather_column){from, to, indices, column->in_name, column->out_name};
}

static strake_status gather(strake_policy *policy, const strake_gather_job *job) {
  return job->columns ? policy->backend->gather(policy, job) : STRAKE_OK;
}

static strake_type index_type(size_t n) { return n - 1 > UINT32_MAX ? STRAKE_U64 : STRAKE_U32; }

static bool cannot_be_written(const strake_column *column) {
  return column->out.kind == STRAKE_VIEW_STRIDED ||
         (column->in.kind == STRAKE_VIEW_INDEX && strake_type_size(column->out.type) < 4);
}

/* Whether the sort slot could not read the column where it is. */
static bool cannot_be_read(const strake_column *column, const strake_column *other) {
  return column->in.kind == STRAKE_VIEW_STRIDED ||
         (column->in.data && column->in.data == other->out.data);
}

/* Stands temporary arrays in for those that the sort slot cannot take. If one output needs that,
 * both get it, so that only the last step writes the caller's memory. */
static strake_status sort_packed(strake_temporaries *temporaries, const strake_table *table,
                                 const strake_column pair[2]) {
  const bool unpacks = cannot_be_written(&pair[0]) || cannot_be_written(&pair[1]);
  strake_gather_job pack = empty_gather(table), unpack = pack;
  strake_column packed[2] = {pair[0], pair[1]};
  for (size_t j = 0; j < 2; j++) {
    const strake_column *column = &pair[j];
    const bool packs = cannot_be_read(column, &pair[1 - j]), is_index = !column->in.data;
    if (!packs && !(unpacks && column->out.kind)) continue;
    strake_view array;
    STRAKE_TRY(strake_borrow(temporaries, is_index ? index_type(table->n) : column->in.type,
                             table->n, &array));
    if (packs) add_move(&pack, column, column->in, packed[j].in = array, (strake_view){0});
    if (unpacks || !column->out.kind) packed[j].out = array;
    if (unpacks && column->out.kind)
      add_move(&unpack, column, is_index ? column->in : array, column->out,
               is_index ? array : (strake_view){0});
  }
  STRAKE_TRY(gather(temporaries->policy, &pack));
  STRAKE_TRY(sort_pair(temporaries->policy, table, &packed[0], &packed[1]));
  return gather(temporaries->policy, &unpack);
}

/* Sorts the row numbers by each key in turn, from the least significant. That leaves the first
 * key's items, sorted, in `keys`, which has room for any key's. */
static strake_status find_order(strake_policy *policy, const strake_table *table, void *keys,
                                strake_view order) {
  strake_column rows = {.in = strake_index(), .out = order};
  for (size_t k = table->keys; k-- > 0; rows.in = order) {
    strake_column key = table->column[k];
    key.out = strake_array(key.in.type, keys);
    const bool is_first = rows.in.kind == STRAKE_VIEW_INDEX;
    if (!is_first || key.in.kind != STRAKE_VIEW_ARRAY) {
      strake_gather_job fetch = empty_gather(table);
      add_move(&fetch, &key, key.in, key.out, is_first ? (strake_view){0} : order);
      STRAKE_TRY(gather(policy, &fetch));
      key.in = key.out;
    }
    STRAKE_TRY(sort_pair(policy, table, &key, &rows));
  }
  return STRAKE_OK;
}

bool strake_is_overwritten(const strake_table *table, const strake_column *column) {
  for (const strake_column *each = table->column; each < table->column + table->columns; each++)
    if (each->out.kind &&
        (uintptr_t)column->in.data - (uintptr_t)each->out.data < strake_type_size(each->out.type))
      return true;
  return false;
}

static strake_status sort_by_order(strake_temporaries *temporaries, const strake_table *table) {
  strake_type widest = STRAKE_U8;
  for (size_t k = 0; k < table->keys; k++)
    if (strake_type_size(table->column[k].in.type) > strake_type_size(widest))
      widest = table->column[k].in.type;
  strake_view keys, order;
  STRAKE_TRY(strake_borrow(temporaries, widest, table->n, &keys));
  STRAKE_TRY(strake_borrow(temporaries, index_type(table->n), table->n, &order));

  strake_gather_job set_aside = empty_gather(table), last = set_aside;
  for (const strake_column *each = table->column; each < table->column + table->columns; each++) {
    if (!each->out.kind) continue;
    strake_view from = each->in, indices = order;
    if (each == table->column) {
      from = strake_array(each->in.type, keys.data);
      indices = (strake_view){0};
    } else if (strake_is_overwritten(table, each)) {
      STRAKE_TRY(strake_borrow(temporaries, each->in.type, table->n, &from));
      add_move(&set_aside, each, each->in, from, (strake_view){0});
    }
    add_move(&last, each, from, each->out, indices);
  }
  STRAKE_TRY(find_order(temporaries->policy, table, keys.data, order));
  STRAKE_TRY(gather(temporaries->policy, &set_aside));
  return gather(temporaries->policy, &last);
}

strake_status strake_sort_table(strake_policy *policy, const strake_table *table) {
  strake_column pair[2] = {table->column[0]};
  size_t values = 0;
  for (size_t j = 1; j < table->columns; j++) {
    if (!table->column[j].out.kind) continue;
    pair[1] = table->column[j];
    values++;
  }
  if (table->n == 0 || (!values && !pair[0].out.kind)) return STRAKE_OK;

  const bool is_pair = table->keys == 1 && values <= 1;
  const bool key_fits = !cannot_be_read(&pair[0], &pair[1]) && !cannot_be_written(&pair[0]);
  const bool value_fits = !cannot_be_read(&pair[1], &pair[0]) && !cannot_be_written(&pair[1]);
  if (is_pair && key_fits && value_fits) return sort_pair(policy, table, &pair[0], &pair[1]);

  if (!STRAKE_HAS_SLOT(policy->backend, gather))
    return STRAKE_UNSUPPORTED("policy: the %s backend sorts only adjacent keys and values",
                              policy->backend->name);
  const bool is_worth_packing = strake_type_size(pair[1].out.type) <= MAX_PACKED_BYTES ||
                                (value_fits && !cannot_be_written(&pair[0]));
  strake_temporaries temporaries = {.policy = policy};
  return strake_give_back(&temporaries, is_pair && is_worth_packing
                                            ? sort_packed(&temporaries, table, pair)
                                            : sort_by_order(&temporaries, table));
}
