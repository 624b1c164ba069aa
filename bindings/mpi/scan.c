/* A scan's steps. Between two agreements each rank makes the same MPI calls, even if it fails. */
#include "arguments.h"
#include "exchange.h"
#include "outputs.h"
#include "totals.h"
#include "traits.h"
#include "try.h"
#include "views.h"

typedef struct call {
  strake_group *group;
  strake_scratch scratch;
  strake_part part;
  strake_algebra algebra;
  strake_exchange exchange;
  strake_outputs outputs;
  uint64_t lower_parts; /* that are not empty */
  bool is_total_wanted, are_outputs_wanted, is_tail_wanted;
  bool is_warm_up;
  strake_term init, prefixes[65];
  _Alignas(STRAKE_MAX_TYPE_ALIGN) char value[STRAKE_MAX_ACCUMULATOR_SIZE]; /* init, then total */
} call;

static strake_status prepare(call *self) {
  strake_part *part = &self->part;
  bool is_built_in;
  TRY(strake_mpi_is_built_in(part->policy, &part->scan, &is_built_in));
  part->size = strake_type_size(part->scan.accumulator);
  part->takes_any_order = is_built_in && strake_is_integer_type(part->scan.accumulator);
  TRY(strake_algebra_open(&self->algebra, &part->scan, is_built_in, &self->scratch));
  return strake_scratch_take_host(&self->scratch, 1, sizeof(strake_message),
                                  &self->exchange.message);
}

static strake_status check_count(const call *self) {
  const uint64_t n = self->part.scan.n;
  uint64_t halves[] = {n >> 32, n & UINT32_MAX}; /* so that an overflow shows */
  TRY(CALL_MPI(MPI_Allreduce, MPI_IN_PLACE, halves, 2, MPI_UINT64_T, MPI_SUM, self->group->comm));
  if (halves[0] + (halves[1] >> 32) <= INT32_MAX) return STRAKE_OK;
  return FAIL(STRAKE_ERROR_INVALID, "n: the parts together overflow a signed 64-bit count");
}

static strake_status locate(call *self, strake_status prepared) {
  const strake_group *group = self->group;
  const strake_scan_args *scan = &self->part.scan;
  enum { LONGEST, LAST_WITH_ITEMS, WANTS_TOTAL, WANTS_OUTPUTS };
  strake_agenda agenda = {.terms = {{"the call", 0}}};
  if (prepared == STRAKE_OK)
    agenda =
        (strake_agenda){.terms = {{"the call", 0},
                                  {"source", strake_hash_text(scan->source)},
                                  {"op", strake_hash_text(scan->op ? scan->op : "+")},
                                  {"op", self->algebra.host != NULL},
                                  {"accumulator", strake_hash_type(scan->accumulator)},
                                  {"exclusive", scan->exclusive},
                                  {"init", scan->init.kind != STRAKE_VIEW_NONE}},
                        .maxima = {[LONGEST] = (int64_t)scan->n,
                                   [LAST_WITH_ITEMS] = scan->n ? group->rank : 0,
                                   [WANTS_TOTAL] = scan->total.kind != STRAKE_VIEW_NONE,
                                   [WANTS_OUTPUTS] = scan->n && (scan->out.kind || scan->finish)}};
  TRY(strake_group_confer(group, prepared, &agenda));
  self->is_total_wanted = agenda.maxima[WANTS_TOTAL];
  self->are_outputs_wanted = agenda.maxima[WANTS_OUTPUTS];
  self->is_tail_wanted = self->is_total_wanted || group->rank < agenda.maxima[LAST_WITH_ITEMS];
  if (agenda.maxima[LONGEST] > INT64_MAX / group->ranks) TRY(check_count(self));

  uint64_t through[] = {scan->n, scan->n != 0};
  TRY(CALL_MPI(MPI_Scan, MPI_IN_PLACE, through, 2, MPI_UINT64_T, MPI_SUM, group->comm));
  self->part.end = through[0];
  self->part.first = through[0] - scan->n;
  self->lower_parts = through[1] - (scan->n != 0);
  return STRAKE_OK;
}

static strake_status write_results(const call *self, strake_policy *policy, bool is_dry,
                                   const char *const *prefixes) {
  strake_part part = self->part;
  part.policy = policy;
  if (strake_part_has_outputs(&part)) TRY(strake_outputs_write(&part, &self->outputs, prefixes));
  if (!part.scan.total.kind) return STRAKE_OK;
  return strake_algebra_convert(&self->algebra, policy, is_dry, part.scan.total,
                                strake_value(self->algebra.type, self->value));
}

/* Finds what would stop the results being written, such as memory out of the policy's reach or a
 * compile error, while the other ranks can still be stopped. */
static strake_status rehearse(const call *self) {
  const char *prefixes[65];
  for (size_t i = 0; i <= self->outputs.blocks; i++) prefixes[i] = self->value;
  if (self->part.first == 0 && !self->part.scan.init.kind) prefixes[0] = NULL;
  strake_policy *dry;
  TRY(strake_open_dry(self->part.policy, &dry));
  const strake_status status = dry ? write_results(self, dry, true, prefixes) : STRAKE_OK;
  strake_policy_close(dry);
  return status;
}

/* All that a rank does before it hears from the others. */
static strake_status work_alone(call *self) {
  strake_part *part = &self->part;
  strake_algebra *algebra = &self->algebra;
  strake_blocks *own = &self->exchange.own;
  TRY(strake_part_number(part, &self->scratch));
  TRY(strake_find_totals(part, self->is_tail_wanted, &self->scratch, algebra, own,
                         &self->is_warm_up));
  /* With no blocks to follow, each part counts as one item. */
  if (part->takes_any_order) {
    own->range.first = self->lower_parts;
    own->range.end = self->lower_parts + own->range.count;
  }
  if (strake_part_has_outputs(part)) TRY(strake_outputs_plan(part, &self->scratch, &self->outputs));
  TRY(rehearse(self));
  if (part->scan.init.kind && (self->group->rank == 0 || part->is_sketch))
    TRY(strake_algebra_convert(algebra, part->policy, self->is_warm_up,
                               strake_result(algebra->type, self->value), part->scan.init));
  if (!self->is_warm_up) return STRAKE_OK;
  const strake_term any = strake_algebra_load(algebra, self->value);
  strake_algebra_combine(algebra, any, any);
  return strake_algebra_run(algebra);
}

/* A bundle serves any rank of any communicator, so it gets the calls of a first part, of one with
 * many blocks on both sides, and of a rank that is alone. */
static strake_status compile_all(call *self) {
  static const uint64_t places[][2] = {{0, 1}, {1, 4095}};
  const strake_part given = self->part;
  self->is_tail_wanted = true;
  for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
    self->part.first = places[i][0];
    self->part.end = places[i][1];
    self->part.is_sketch = true;
    self->part.scan.n = given.scan.n != 0;
    TRY(work_alone(self));
    self->part = given;
  }
  return strake_scan(given.policy, &given.scan);
}

/* With no items and no init this is the identity, or the library's refusal if there is none. */
static strake_status keep_total(call *self, strake_term total) {
  const strake_algebra *algebra = &self->algebra;
  const strake_view from = total == STRAKE_NO_TERM
                               ? (strake_view){0}
                               : strake_value(algebra->type, strake_algebra_value(algebra, total));
  return strake_algebra_convert(algebra, algebra->policy, false,
                                strake_result(algebra->type, self->value), from);
}

static strake_status fold_blocks(call *self) {
  strake_algebra *algebra = &self->algebra;
  strake_exchange *exchange = &self->exchange;
  /* Another rank has failed, and will say so. */
  if (exchange->before.range.is_spoiled || exchange->subtree.range.is_spoiled) return STRAKE_OK;
  if (strake_part_has_outputs(&self->part)) {
    const uint64_t *starts = self->outputs.starts;
    strake_fold fold = {.terms = {self->init}};
    self->prefixes[0] = strake_blocks_prefix(algebra, &exchange->before, &fold);
    for (size_t i = 0; i < self->outputs.blocks; i++) {
      strake_blocks_push(algebra, &exchange->before, starts[i + 1] - starts[i],
                         exchange->own.totals[i]);
      self->prefixes[i + 1] = strake_blocks_prefix(algebra, &exchange->before, &fold);
    }
  }
  if (!self->is_total_wanted || self->group->rank != strake_exchange_root(self->group))
    return strake_algebra_run(algebra);
  const strake_term total =
      strake_blocks_prefix(algebra, &exchange->subtree, &(strake_fold){.terms = {self->init}});
  TRY(strake_algebra_run(algebra));
  return keep_total(self, total);
}

static strake_status find_prefixes(call *self) {
  const strake_group *group = self->group;
  const strake_status worked =
      strake_only_compiles(self->part.policy) ? compile_all(self) : work_alone(self);
  if (worked != STRAKE_OK || self->is_warm_up) strake_blocks_spoil(&self->exchange.own);
  self->init = STRAKE_NO_TERM;
  if (self->part.scan.init.kind) {
    TRY(CALL_MPI(MPI_Bcast, self->value, (int)self->part.size, MPI_BYTE, 0, group->comm));
    self->init = strake_algebra_load(&self->algebra, self->value);
  }
  const strake_status exchanged =
      strake_exchange_blocks(group, &self->algebra, self->are_outputs_wanted, &self->exchange);
  TRY(worked);
  TRY(exchanged);
  return fold_blocks(self);
}

static strake_status finish(call *self) {
  const strake_part *part = &self->part;
  if (self->is_total_wanted)
    TRY(CALL_MPI(MPI_Bcast, self->value, (int)part->size, MPI_BYTE,
                 strake_exchange_root(self->group), self->group->comm));
  const char *prefixes[65] = {0};
  for (size_t i = 0; i <= self->outputs.blocks; i++)
    if (self->prefixes[i] != STRAKE_NO_TERM)
      prefixes[i] = strake_algebra_value(&self->algebra, self->prefixes[i]);
  TRY(write_results(self, part->policy, false, prefixes));
  const bool has_queued =
      strake_part_has_outputs(part) || part->scan.total.kind != STRAKE_VIEW_RESULT;
  return has_queued ? strake_sync(part->policy) : STRAKE_OK;
}

static strake_status run_over_ranks(call *self, strake_status checked) {
  TRY(locate(self, checked == STRAKE_OK ? prepare(self) : checked));
  const strake_status found = find_prefixes(self);
  TRY(strake_group_confer(
      self->group, found,
      &(strake_agenda){.terms = {{"policy: being a warm-up", self->is_warm_up}}}));
  return self->is_warm_up ? STRAKE_OK : strake_group_agree(self->group, finish(self));
}

/* The call has already waited for a strake_result. */
static strake_status run_alone(const strake_part *part) {
  TRY(strake_scan(part->policy, &part->scan));
  return part->scan.total.kind == STRAKE_VIEW_RESULT ? STRAKE_OK : strake_sync(part->policy);
}

static strake_status run(strake_group *group, strake_part part, strake_status checked) {
  if (group->ranks == 1 && (checked != STRAKE_OK || !strake_only_compiles(part.policy)))
    return strake_group_agree(group, checked == STRAKE_OK ? run_alone(&part) : checked);
  call self = {.group = group, .scratch.policy = part.policy, .part = part};
  const strake_status status = run_over_ranks(&self, checked);
  strake_algebra_close(&self.algebra);
  return strake_scratch_release(&self.scratch, status);
}

strake_status strake_mpi_scan_sized(strake_policy *policy, MPI_Comm comm,
                                    const strake_scan_args *args, size_t size) {
  strake_group *group;
  strake_part part = {.policy = policy};
  TRY(strake_group_join(comm, &group));
  const strake_status checked = strake_mpi_read_scan(policy, args, size, &part.scan);
  return run(group, part, checked);
}

strake_status strake_mpi_reduce_sized(strake_policy *policy, MPI_Comm comm,
                                      const strake_reduce_args *args, size_t size) {
  strake_group *group;
  strake_part part = {.policy = policy};
  TRY(strake_group_join(comm, &group));
  const strake_status checked = strake_mpi_read_reduce(policy, args, size, &part.scan);
  return run(group, part, checked);
}
