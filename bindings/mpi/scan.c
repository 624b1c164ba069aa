/* A call's steps. Between two agreements each rank makes the same MPI calls, even if it fails. */
#include <stdio.h>
#include <stdlib.h>

#include "arguments.h"
#include "exchange.h"
#include "part.h"
#include "try.h"

typedef struct workspace {
  strake_exchange exchange;
  strake_prefixes prefixes;
  char total[STRAKE_MAX_ACCUMULATOR_SIZE];
} workspace;

typedef struct call {
  strake_group group;
  strake_part part;
  workspace *space;
  uint64_t items; /* on all ranks */
  bool is_total_wanted;
  bool is_warm_up;
} call;

/* A warm-up policy copies nothing, so its rank would send the others totals that it never wrote. */
static strake_status detect_warm_up(strake_policy *policy, void *scratch, bool *is_warm_up) {
  const char sent = 1;
  char received = 0;
  TRY(strake_copy(policy, scratch, &sent, 1));
  TRY(strake_copy(policy, &received, scratch, 1));
  *is_warm_up = received != sent;
  return STRAKE_OK;
}

static strake_status prepare(call *self, strake_policy *policy) {
  const strake_scan_args *scan = &self->part.scan;
  strake_algebra *algebra = &self->part.algebra;
  *algebra = (strake_algebra){.policy = policy,
                              .source = scan->source,
                              .op = scan->op,
                              .type = scan->accumulator,
                              .size = strake_type_size(scan->accumulator)};
  void *scratch;
  TRY(strake_alloc(policy, STRAKE_MAX_BLOCKS * algebra->size, &scratch));
  algebra->scratch = scratch;
  TRY(detect_warm_up(policy, scratch, &self->is_warm_up));
  self->space = malloc(sizeof *self->space);
  if (!self->space) return FAIL(STRAKE_ERROR_MEMORY, "out of host memory");
  strake_blocks_clear(&self->space->exchange.own);
  strake_prefixes *prefixes = &self->space->prefixes;
  prefixes->known = 0;
  prefixes->has_init = scan->init.kind != STRAKE_VIEW_NONE;
  if (!prefixes->has_init || self->group.rank != 0) return STRAKE_OK;
  return strake_algebra_convert(algebra, strake_result(algebra->type, prefixes->values[0]),
                                scan->init);
}

static strake_status locate(call *self) {
  MPI_Comm comm = self->group.comm;
  strake_part *part = &self->part;
  const uint64_t n = part->scan.n;
  /* Counts are summed in halves, so that an overflow shows. */
  uint64_t sums[] = {n >> 32, n & UINT32_MAX, part->scan.total.kind != STRAKE_VIEW_NONE};
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, sums, 3, MPI_UINT64_T, MPI_SUM, comm));
  if (sums[0] + (sums[1] >> 32) > INT32_MAX)
    return FAIL(STRAKE_ERROR_INVALID, "n: the parts together overflow a signed 64-bit count");
  self->items = (sums[0] << 32) + sums[1];
  self->is_total_wanted = sums[2] != 0;
  TRY(CALL_MPI(MPI_Scan, &n, &part->end, 1, MPI_UINT64_T, MPI_SUM, comm));
  part->first = part->end - n;
  if (!self->space->prefixes.has_init) return STRAKE_OK;
  return CALL_MPI(MPI_Bcast, self->space->prefixes.values[0], (int)part->algebra.size, MPI_BYTE, 0,
                  comm);
}

/* With no items and no init this is the identity, or the library's refusal if there is none. */
static strake_status fold_total(const call *self) {
  const strake_algebra *algebra = &self->part.algebra;
  workspace *space = self->space;
  strake_view total;
  TRY(strake_blocks_prefix(algebra, &space->exchange.subtree, &space->prefixes, &total));
  space->prefixes.known = 0;
  return strake_algebra_convert(algebra, strake_result(algebra->type, space->total), total);
}

static strake_status find_prefixes(call *self) {
  strake_exchange *exchange = &self->space->exchange;
  const bool is_tail_wanted = self->is_total_wanted || self->part.end < self->items;
  strake_status reduced = strake_part_number(&self->part);
  if (reduced == STRAKE_OK) reduced = strake_part_rehearse(&self->part);
  if (reduced == STRAKE_OK)
    reduced = strake_part_reduce(&self->part, is_tail_wanted, &exchange->own);
  if (reduced != STRAKE_OK) {
    strake_blocks_clear(&exchange->own);
    exchange->own.is_spoiled = true;
  }
  const strake_status exchanged =
      strake_exchange_blocks(&self->group, &self->part.algebra, exchange);
  TRY(reduced);
  TRY(exchanged);
  const bool is_root = self->group.rank == strake_exchange_root(&self->group);
  return is_root && self->is_total_wanted && !exchange->subtree.is_spoiled ? fold_total(self)
                                                                           : STRAKE_OK;
}

static strake_status write_results(const call *self) {
  const strake_part *part = &self->part;
  const strake_algebra *algebra = &part->algebra;
  workspace *space = self->space;
  if (self->is_total_wanted)
    TRY(CALL_MPI(MPI_Bcast, space->total, (int)algebra->size, MPI_BYTE,
                 strake_exchange_root(&self->group), self->group.comm));
  if (strake_part_has_outputs(part))
    TRY(strake_part_scan(part, &space->exchange.own, &space->exchange.before, &space->prefixes));
  if (part->scan.total.kind)
    TRY(strake_algebra_convert(algebra, part->scan.total,
                               strake_value(algebra->type, space->total)));
  return strake_sync(algebra->policy);
}

static strake_status run(call *self, strake_policy *policy, strake_status checked) {
  TRY(strake_group_agree(&self->group, checked == STRAKE_OK ? prepare(self, policy) : checked));
  TRY(strake_mpi_compare(&self->group, &self->part.scan, self->is_warm_up));
  TRY(locate(self));
  TRY(strake_group_agree(&self->group, find_prefixes(self)));
  return strake_group_agree(&self->group, write_results(self));
}

/* The ranks have agreed on `status`, so a failure to free changes neither it nor its message. */
static strake_status release(call *self, strake_status status) {
  char message[MESSAGE_CAPACITY];
  snprintf(message, sizeof message, "%s", strake_last_error());
  strake_free(self->part.algebra.policy, self->part.algebra.scratch);
  strake_free(self->part.algebra.policy, self->part.indices);
  free(self->space);
  return status == STRAKE_OK ? status : strake_set_error(status, message);
}

strake_status strake_mpi_scan_sized(strake_policy *policy, MPI_Comm comm,
                                    const strake_scan_args *args, size_t size) {
  call self = {0};
  TRY(strake_group_join(comm, &self.group));
  return release(&self, run(&self, policy, strake_mpi_read_scan(args, size, &self.part.scan)));
}

strake_status strake_mpi_reduce_sized(strake_policy *policy, MPI_Comm comm,
                                      const strake_reduce_args *args, size_t size) {
  call self = {0};
  TRY(strake_group_join(comm, &self.group));
  return release(&self, run(&self, policy, strake_mpi_read_reduce(args, size, &self.part.scan)));
}
