#include "arguments.h"

#include "traits.h"
#include "try.h"

/* A policy that runs nothing, so that a call on it is just the library's own checks. It notes what
 * they concluded. */
typedef struct checker {
  strake_policy base;
  strake_policy *real;
  strake_backend backend;
  bool has_built_in_op;
  strake_view sorted_keys;
} checker;

static strake_status note_scan(strake_policy *policy, const strake_scan_job *job) {
  ((checker *)policy)->has_built_in_op = job->op != STRAKE_OP_USER;
  return STRAKE_OK;
}

static strake_status note_sort(strake_policy *policy, const strake_segmented_sort_job *job) {
  ((checker *)policy)->sorted_keys = job->sorted_keys;
  return STRAKE_OK;
}

static strake_status skip_sort(strake_policy *policy, const strake_sort_job *job) {
  (void)policy;
  (void)job;
  return STRAKE_OK;
}

static strake_status ask_check_host(strake_policy *policy, const char *name, strake_view view) {
  strake_policy *real = ((checker *)policy)->real;
  return real->backend->check_host(real, name, view);
}

static strake_status ask_defines(strake_policy *policy, const char *source, const char *name,
                                 bool *defines) {
  strake_policy *real = ((checker *)policy)->real;
  return real->backend->defines(real, source, name, defines);
}

static strake_policy *open_checker(checker *self, strake_policy *real) {
  *self = (checker){.base = {&self->backend},
                    .real = real,
                    .backend = {.size = sizeof(strake_backend),
                                .name = "mpi",
                                .scan = note_scan,
                                .sort = skip_sort,
                                .segmented_sort = note_sort,
                                .check_host = HAS_SLOT(real, check_host) ? ask_check_host : NULL,
                                .defines = HAS_SLOT(real, defines) ? ask_defines : NULL}};
  return &self->base;
}

/* A stream that is being captured is refused before anything is queued on it. It could not deliver
 * a result, which takes no wait to learn, and strake_sync then says why. */
static strake_status check_policy(strake_policy *policy) {
  if (!policy) return FAIL(STRAKE_ERROR_INVALID, "policy is NULL");
  static uint8_t cell;
  const strake_view result = strake_result(STRAKE_U8, &cell);
  if (!HAS_SLOT(policy, check_host) ||
      policy->backend->check_host(policy, "policy", result) == STRAKE_OK)
    return STRAKE_OK;
  return strake_sync(policy);
}

/* `first_size` is the struct's size in its first release. */
static strake_status read_args(strake_policy *policy, const void *args, size_t size, void *known,
                               size_t first_size, size_t known_size) {
  TRY(check_policy(policy));
  if (!args) return FAIL(STRAKE_ERROR_INVALID, "args is NULL");
  if (size < first_size || (size < known_size && size % sizeof(void *) != 0))
    return FAIL(STRAKE_ERROR_INVALID, "size: %zu is not that of args in any release", size);
  for (size_t at = known_size; at < size; at++)
    if (((const char *)args)[at] != 0)
      return FAIL(STRAKE_ERROR_UNSUPPORTED, "args: the field at byte %zu needs a newer Strake", at);
  memset(known, 0, known_size);
  memcpy(known, args, size < known_size ? size : known_size);
  return STRAKE_OK;
}

static strake_status refuse_local_forms(const strake_scan_args *scan, const char *call) {
  const char *field = scan->row_length     ? "row_length"
                      : scan->keys.kind    ? "keys"
                      : scan->offsets.kind ? "offsets"
                      : scan->segments     ? "segments"
                      : scan->offset_base  ? "offset_base"
                                           : NULL;
  if (field)
    return FAIL(STRAKE_ERROR_UNSUPPORTED, "%s: a %s over ranks has no segments", field, call);
  if (!scan->limit.kind) return STRAKE_OK;
  return FAIL(STRAKE_ERROR_UNSUPPORTED, "limit: a %s over ranks needs each count on the host",
              call);
}

static strake_type widened(strake_type type) {
  return type == STRAKE_F16 || type == STRAKE_BF16 ? STRAKE_F32 : type;
}

/* An empty part alone would need `init` for its total, but other ranks may have items. */
static strake_view init_to_check(const strake_scan_args *scan) {
  static const char zeros[STRAKE_MAX_TYPE_SIZE];
  const bool stands_in = scan->n == 0 && !scan->init.kind && strake_type_size(scan->accumulator);
  return stands_in ? strake_value(scan->accumulator, zeros) : scan->init;
}

strake_status strake_mpi_read_scan(strake_policy *policy, const strake_scan_args *args, size_t size,
                                   strake_scan_args *scan) {
  TRY(read_args(policy, args, size, scan, offsetof(strake_scan_args, limit), sizeof *scan));
  TRY(refuse_local_forms(scan, "scan"));
  strake_scan_args checked = *scan;
  scan->accumulator = widened(scan->accumulator ? scan->accumulator : scan->out.type);
  checked.init = init_to_check(scan);
  checker checks;
  return strake_scan(open_checker(&checks, policy), &checked);
}

strake_status strake_mpi_read_reduce(strake_policy *policy, const strake_reduce_args *args,
                                     size_t size, strake_scan_args *scan) {
  strake_reduce_args reduce;
  TRY(read_args(policy, args, size, &reduce, offsetof(strake_reduce_args, limit), sizeof reduce));
  if (reduce.at.kind)
    return FAIL(STRAKE_ERROR_UNSUPPORTED, "at: a reduction over ranks gives no index");
  *scan = (strake_scan_args){
      .n = reduce.n,
      .source = reduce.source,
      .map = reduce.map,
      .op = reduce.op,
      .init = reduce.init,
      .total = reduce.out,
      .accumulator = widened(reduce.accumulator ? reduce.accumulator : reduce.out.type),
      .row_length = reduce.row_length,
      .offsets = reduce.offsets,
      .segments = reduce.segments,
      .limit = reduce.limit,
      .offset_base = reduce.offset_base};
  memcpy(scan->in, reduce.in, sizeof scan->in);
  TRY(refuse_local_forms(scan, "scan"));
  reduce.init = init_to_check(scan);
  checker checks;
  return strake_reduce(open_checker(&checks, policy), &reduce);
}

strake_status strake_mpi_is_built_in(strake_policy *policy, const strake_scan_args *scan,
                                     bool *is_built_in) {
  _Alignas(STRAKE_MAX_TYPE_ALIGN) char item[STRAKE_MAX_ACCUMULATOR_SIZE] = {0};
  checker checks;
  TRY(strake_scan(open_checker(&checks, policy),
                  &(strake_scan_args){.n = 1,
                                      .source = scan->source,
                                      .op = scan->op,
                                      .in = {strake_array(scan->accumulator, item)},
                                      .out = strake_array(scan->accumulator, item)}));
  *is_built_in = checks.has_built_in_op;
  return STRAKE_OK;
}

strake_status strake_mpi_read_sort(strake_policy *policy, const strake_sort_args *args, size_t size,
                                   strake_sort_args *sort) {
  TRY(read_args(policy, args, size, sort, offsetof(strake_sort_args, limit), sizeof *sort));
  TRY(refuse_local_forms(&(strake_scan_args){.row_length = sort->row_length,
                                             .offsets = sort->offsets,
                                             .segments = sort->segments,
                                             .offset_base = sort->offset_base,
                                             .limit = sort->limit},
                         "sort"));
  /* As one segment, every form of sort reaches one slot, with its views as they were given. */
  const uint64_t ends[] = {0, sort->n};
  strake_sort_args segment = *sort;
  segment.offsets = strake_array(STRAKE_U64, ends);
  segment.segments = 1;
  checker checks;
  TRY(strake_sort(open_checker(&checks, policy), &segment));

  if (!sort->sorted_keys.kind) sort->sorted_keys = sort->keys;
  if (sort->n && !checks.sorted_keys.kind) sort->sorted_keys = strake_discard();
  if (!sort->sorted_values.kind) sort->sorted_values = sort->values;
  if (sort->sorted_values.kind == STRAKE_VIEW_DISCARD)
    sort->values = sort->sorted_values = (strake_view){0};
  if (sort->values.kind == STRAKE_VIEW_POSITION) sort->values = strake_index();
  return STRAKE_OK;
}
