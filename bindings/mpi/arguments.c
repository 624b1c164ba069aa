#include "arguments.h"

#include <string.h>

#include "try.h"

static strake_status skip_scan(strake_policy *policy, const strake_scan_job *job) {
  (void)policy;
  (void)job;
  return STRAKE_OK;
}

/* A policy that does nothing, so that a call on it is just the library's own checks. */
static const strake_backend checking_backend = {
    .size = sizeof(strake_backend), .name = "mpi", .scan = skip_scan};

/* `first_size` is the struct's size in its first release. */
static strake_status read_args(const void *args, size_t size, void *known, size_t first_size,
                               size_t known_size) {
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

static strake_status refuse_local_forms(const strake_scan_args *scan) {
  const char *field = scan->row_length     ? "row_length"
                      : scan->keys.kind    ? "keys"
                      : scan->offsets.kind ? "offsets"
                      : scan->segments     ? "segments"
                      : scan->offset_base  ? "offset_base"
                                           : NULL;
  if (field) return FAIL(STRAKE_ERROR_UNSUPPORTED, "%s: a scan over ranks has no segments", field);
  if (!scan->limit.kind) return STRAKE_OK;
  return FAIL(STRAKE_ERROR_UNSUPPORTED, "limit: a scan over ranks needs each count on the host");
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

strake_status strake_mpi_read_scan(const strake_scan_args *args, size_t size,
                                   strake_scan_args *scan) {
  TRY(read_args(args, size, scan, offsetof(strake_scan_args, limit), sizeof *scan));
  TRY(refuse_local_forms(scan));
  strake_scan_args checked = *scan;
  scan->accumulator = widened(scan->accumulator ? scan->accumulator : scan->out.type);
  checked.init = init_to_check(scan);
  return strake_scan(&(strake_policy){&checking_backend}, &checked);
}

strake_status strake_mpi_read_reduce(const strake_reduce_args *args, size_t size,
                                     strake_scan_args *scan) {
  strake_reduce_args reduce;
  TRY(read_args(args, size, &reduce, offsetof(strake_reduce_args, limit), sizeof reduce));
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
  TRY(refuse_local_forms(scan));
  reduce.init = init_to_check(scan);
  return strake_reduce(&(strake_policy){&checking_backend}, &reduce);
}

/* FNV-1a. */
static uint64_t hash_text(const char *text) {
  uint64_t hash = UINT64_C(0xCBF29CE484222325);
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
  return hash;
}

strake_status strake_mpi_compare(const strake_group *group, const strake_scan_args *scan,
                                 bool is_warm_up) {
  /* A user's type goes by its name, since its number depends on the order of definitions. */
  const struct {
    const char *name;
    uint64_t value;
  } shared[] = {{"source", hash_text(scan->source ? scan->source : "")},
                {"op", hash_text(scan->op ? scan->op : "+")},
                {"accumulator", hash_text(strake_type_name(scan->accumulator))},
                {"accumulator", strake_type_size(scan->accumulator)},
                {"exclusive", scan->exclusive},
                {"policy: being a warm-up", is_warm_up},
                {"init", scan->init.kind != STRAKE_VIEW_NONE}};
  enum { COUNT = sizeof shared / sizeof *shared };
  /* The ranks agree where no bit is both set on one and clear on another. */
  uint64_t bits[COUNT][2];
  for (size_t i = 0; i < COUNT; i++) {
    bits[i][0] = shared[i].value;
    bits[i][1] = ~shared[i].value;
  }
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, bits, 2 * COUNT, MPI_UINT64_T, MPI_BOR, group->comm));
  for (size_t i = 0; i < COUNT; i++)
    if (bits[i][0] & bits[i][1])
      return FAIL(STRAKE_ERROR_INVALID, "%s differs between the ranks", shared[i].name);
  return STRAKE_OK;
}
