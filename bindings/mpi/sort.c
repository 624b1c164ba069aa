/* A sort's steps: each rank puts its items in order in scratch, the ranks find the cuts, the items
 * travel once, and a stable sort of what has arrived writes the outputs. Between two agreements
 * each rank makes the same MPI calls, even if it fails. */
#include <inttypes.h>

#include "arguments.h"
#include "cores.h"
#include "cuts.h"
#include "deal.h"
#include "traits.h"
#include "transfer.h"
#include "try.h"
#include "views.h"

/* The deal has one thread, and takes under half the time of a sort on one. */
enum { MOST_DEALING_CORES = 2 };

typedef struct call {
  strake_share share;
  strake_cuts cuts;
  strake_transfer transfer;
  strake_deal *deal;
  uint64_t longest; /* share of any rank */
  bool is_warm_up;
} call;

static strake_status detect_warm_up(strake_share *share, bool *is_warm_up) {
  const char sent = 1;
  char received = 0, *cell;
  TRY(strake_scratch_take(&share->scratch, 1, 1, &cell));
  TRY(strake_copy(share->policy, cell, &sent, 1));
  TRY(strake_copy(share->policy, &received, cell, 1));
  *is_warm_up = received != sent;
  return STRAKE_OK;
}

/* MPI gets an address even for no items. */
static strake_status take_column(strake_share *share, size_t j) {
  strake_scratch *scratch = &share->scratch;
  const size_t n = share->sort.n ? share->sort.n : 1, size = strake_type_size(share->types[j]);
  TRY(strake_scratch_take(scratch, n, size, &share->sorted[j]));
  if (strake_is_on_host(share->policy)) {
    TRY(strake_scratch_take(scratch, n, size, &share->arrived[j]));
    share->outgoing[j] = share->sorted[j];
    share->incoming[j] = share->arrived[j];
    return STRAKE_OK;
  }
  share->arrived[j] = share->sorted[j];
  TRY(strake_scratch_take_host(scratch, n, size, &share->outgoing[j]));
  return strake_scratch_take_host(scratch, n, size, &share->incoming[j]);
}

static bool could_deal(const strake_share *share) {
  return strake_is_on_host(share->policy) && !share->sort.less &&
         share->group->ranks <= STRAKE_MOST_DEALING_RANKS;
}

static strake_status prepare(call *self) {
  strake_share *share = &self->share;
  const size_t cuts = (size_t)share->group->ranks + 1;
  share->types[STRAKE_KEYS] = share->sort.keys.type;
  share->types[STRAKE_VALUES] = share->sort.sorted_values.type;
  TRY(detect_warm_up(share, &self->is_warm_up));
  for (size_t j = 0; j < STRAKE_COLUMNS && share->types[j]; j++) TRY(take_column(share, j));
  TRY(strake_scratch_take_host(&share->scratch, cuts, sizeof *share->starts, &share->starts));
  TRY(strake_scratch_take_host(&share->scratch, cuts, sizeof *share->windows, &share->windows));
  if (could_deal(share)) TRY(strake_deal_prepare(share, &self->deal));
  TRY(strake_cuts_prepare(&self->cuts, share));
  return strake_transfer_prepare(&self->transfer, share);
}

static strake_status count_cores(strake_group *group) {
  if (group->most_cores) return STRAKE_OK;
  strake_cores own;
  TRY(strake_share_cores(group, &own));
  strake_agenda agenda = {.maxima = {own.count}};
  TRY(strake_group_confer(group, STRAKE_OK, &agenda));
  group->most_cores = agenda.maxima[0];
  return STRAKE_OK;
}

static strake_status compare(call *self, strake_status prepared) {
  strake_share *share = &self->share;
  const strake_sort_args *sort = &share->sort;
  enum { LONGEST, CANNOT_DEAL, HAS_THREADS };
  strake_agenda agenda = {.terms = {{"the call", 1}}};
  if (prepared == STRAKE_OK)
    agenda = (strake_agenda){
        .terms = {{"the call", 1},
                  {"keys: the type", strake_hash_type(share->types[STRAKE_KEYS])},
                  {"values: being sorted", sort->values.kind != STRAKE_VIEW_NONE},
                  {"values: being strake_index()", sort->values.kind == STRAKE_VIEW_INDEX},
                  {"values: the type", strake_hash_type(share->types[STRAKE_VALUES])},
                  {"descending", sort->descending},
                  {"nans_greatest", sort->nans_greatest},
                  {"bits", (int64_t)sort->low_bit << 32 | sort->bits},
                  {"less", strake_hash_text(sort->less)},
                  {"source", strake_hash_text(sort->less ? sort->source : NULL)},
                  {"policy: being a warm-up", self->is_warm_up}},
        .maxima = {[LONGEST] = (int64_t)sort->n,
                   [CANNOT_DEAL] = !self->deal || self->is_warm_up,
                   [HAS_THREADS] = !strake_backend_is(share->policy, "seq")}};
  TRY(strake_group_confer(share->group, prepared, &agenda));
  self->longest = (uint64_t)agenda.maxima[LONGEST];
  if (agenda.maxima[CANNOT_DEAL] || self->longest < STRAKE_FEWEST_DEALT) {
    self->deal = NULL;
  } else if (agenda.maxima[HAS_THREADS]) {
    TRY(count_cores(share->group));
    if (share->group->most_cores > MOST_DEALING_CORES) self->deal = NULL;
  }
  return STRAKE_OK;
}

/* Each rank has room for its share, so the sum cannot overflow. */
static strake_status locate(strake_share *share) {
  const int ranks = share->group->ranks;
  const uint64_t n = share->sort.n;
  share->starts[0] = 0;
  TRY(CALL_MPI(MPI_Allgather, &n, 1, MPI_UINT64_T, share->starts + 1, 1, MPI_UINT64_T,
               share->group->comm));
  for (int rank = 0; rank < ranks; rank++) {
    share->starts[rank + 1] += share->starts[rank];
    share->windows[rank] = (strake_window){0, n, share->starts[rank]};
  }
  share->windows[ranks] = (strake_window){n, n, 0};

  const strake_type type = share->types[STRAKE_VALUES];
  const uint64_t items = share->starts[ranks];
  if (share->sort.values.kind != STRAKE_VIEW_INDEX || items == 0 ||
      items - 1 <= UINT64_MAX >> (64 - 8 * strake_type_size(type) + (type <= STRAKE_I64)))
    return STRAKE_OK;
  return FAIL(STRAKE_ERROR_INVALID,
              "sorted_values: %s cannot hold the indices of %" PRIu64 " items",
              strake_type_name(type), items);
}

static strake_status write_outputs(const strake_share *share, strake_policy *policy) {
  strake_sort_args sort = strake_share_sort_of(share, share->arrived, 0, share->sort.n);
  sort.sorted_keys = share->sort.sorted_keys;
  sort.sorted_values = share->sort.sorted_values;
  return strake_sort(policy, &sort);
}

/* Finds what would stop the outputs being written, and reserves that sort's scratch, while the
 * other ranks can still be stopped. */
static strake_status rehearse(const strake_share *share) {
  strake_policy *dry;
  TRY(strake_open_dry(share->policy, &dry));
  const strake_status status = dry ? write_outputs(share, dry) : STRAKE_OK;
  strake_policy_close(dry);
  return status;
}

static strake_status copy_columns(const strake_share *share, char *const *to, char *const *from) {
  for (size_t j = 0; j < STRAKE_COLUMNS; j++)
    if (to[j] != from[j])
      TRY(strake_copy(share->policy, to[j], from[j],
                      share->sort.n * strake_type_size(share->types[j])));
  return STRAKE_OK;
}

static strake_status order_own_items(call *self) {
  strake_share *share = &self->share;
  strake_sort_args sort = strake_share_sort_of(share, share->sorted, 0, share->sort.n);
  sort.keys = share->sort.keys;
  sort.values = share->sort.values;
  strake_status numbered = STRAKE_OK;
  if (sort.values.kind == STRAKE_VIEW_INDEX) {
    sort.values = strake_array(share->types[STRAKE_VALUES], share->arrived[STRAKE_VALUES]);
    numbered =
        strake_write_indices(share->policy, sort.values, sort.n, share->starts[share->group->rank]);
  }
  if (self->deal) TRY(strake_deal_items(share, self->deal, sort.values));
  TRY(numbered);
  if (!self->deal) TRY(strake_sort(share->policy, &sort));
  TRY(copy_columns(share, share->outgoing, share->sorted));
  return rehearse(share);
}

/* A bundle also serves a rank that is alone. */
static strake_status warm_up(call *self) {
  const strake_share *share = &self->share;
  TRY(strake_cuts_warm_up(&self->cuts));
  return strake_only_compiles(share->policy) ? strake_sort(share->policy, &share->sort) : STRAKE_OK;
}

/* Cuts can cross if `less` is no strict weak order. Each rank then keeps its own items. */
static strake_status settle_cuts(strake_share *share, strake_status found) {
  const strake_group *group = share->group;
  strake_agenda agenda = {0};
  for (int rank = 0; rank < group->ranks; rank++)
    agenda.maxima[0] |= share->windows[rank].first > share->windows[rank + 1].first;
  TRY(strake_group_confer(group, found, &agenda));
  for (int rank = 0; rank < group->ranks && agenda.maxima[0]; rank++)
    share->windows[rank].first = rank > group->rank ? share->sort.n : 0;
  return STRAKE_OK;
}

static strake_status finish(const strake_share *share) {
  TRY(write_outputs(share, share->policy));
  return strake_sync(share->policy);
}

static strake_status run_over_ranks(call *self, strake_status checked) {
  strake_share *share = &self->share;
  const strake_group *group = share->group;
  TRY(compare(self, checked == STRAKE_OK ? prepare(self) : checked));
  TRY(locate(share));
  TRY(strake_group_agree(group, order_own_items(self)));
  if (self->is_warm_up) return strake_group_agree(group, warm_up(self));
  TRY(settle_cuts(share, strake_cuts_find(&self->cuts)));
  TRY(strake_transfer_items(&self->transfer, share, self->longest));
  /* In place, a rank that wrote while another had failed would lose items. */
  TRY(strake_group_agree(group, copy_columns(share, share->arrived, share->incoming)));
  return strake_group_agree(group, finish(share));
}

static strake_status run_alone(const strake_share *share) {
  TRY(strake_sort(share->policy, &share->sort));
  return strake_sync(share->policy);
}

strake_status strake_mpi_sort_sized(strake_policy *policy, MPI_Comm comm,
                                    const strake_sort_args *args, size_t size) {
  call self = {.share = {.policy = policy, .scratch.policy = policy}};
  strake_share *share = &self.share;
  TRY(strake_group_join(comm, &share->group));
  const strake_status checked = strake_mpi_read_sort(policy, args, size, &share->sort);
  if (share->group->ranks == 1 && checked == STRAKE_OK && !strake_only_compiles(policy))
    return strake_group_agree(share->group, run_alone(share));
  return strake_scratch_release(&share->scratch, run_over_ranks(&self, checked));
}
