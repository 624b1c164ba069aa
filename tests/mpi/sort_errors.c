/* A sort that fails on any one rank fails on all, and loses no item. */
#include <stdio.h>
#include <string.h>

#include "harness.h"
#include "proxy.h"

enum { ITEMS = 200, NO_CULPRIT = -1 };

/* The whole array falls, so every item has to move. */
static void fill(strake_policy *policy, int32_t *items) {
  int32_t falling[2 * ITEMS] = {0};
  for (int i = 0; i < ITEMS; i++) falling[i] = (ranks - rank) * ITEMS - 1 - i;
  CHECK_OK(strake_copy(policy, items, falling, sizeof falling));
}

static bool starts_at(strake_policy *policy, const int32_t *items, int32_t first, int32_t step) {
  int32_t found[ITEMS];
  CHECK_OK(strake_copy(policy, found, items, sizeof found));
  for (int i = 0; i < ITEMS; i++)
    if (found[i] != first + i * step) return false;
  return true;
}

static bool is_as_filled(strake_policy *policy, const int32_t *items) {
  return starts_at(policy, items, (ranks - rank) * ITEMS - 1, -1);
}

static strake_sort_args sort_of(int32_t *items) {
  return (strake_sort_args){.n = ITEMS, .keys = STRAKE_ARRAY(items)};
}

static strake_sort_args sort_by(const char *less, int32_t *items) {
  strake_sort_args args = sort_of(items);
  args.source =
      "bool below(int32_t a, int32_t b) { return a < b; }"
      "bool chaos(int32_t a, int32_t b) { return strake_random(a, b) % 3; }";
  args.less = less;
  return args;
}

/* The last rank passes `bad`, and the others `good`. */
static void check_refusal(strake_policy *policy, int32_t *items, strake_sort_args good,
                          const strake_sort_args *bad, strake_status status, int culprit,
                          const char *cause) {
  snprintf(current_case, sizeof current_case, "the sort's refusal \"%s\"", cause);
  fill(policy, items);
  CHECK(strake_mpi_sort(policy, MPI_COMM_WORLD, rank == ranks - 1 ? bad : &good) == status);
  if (culprit != NO_CULPRIT) check_message(culprit, cause);
  CHECK(strstr(strake_last_error(), cause));
  CHECK(is_as_filled(policy, items));
}

static void refuse_bad_arguments(strake_policy *policy, int32_t *items) {
  const strake_sort_args good = sort_of(items);
  const int last = ranks - 1;
  strake_sort_args bad[] = {good, good, good, good};
  bad[0].keys.data = NULL;
  bad[1].sorted_keys = strake_array(STRAKE_I32, items + 1);
  bad[2].row_length = 2;
  bad[3].limit = strake_array(STRAKE_I32, items + ITEMS);
  check_refusal(policy, items, good, NULL, STRAKE_ERROR_INVALID, last, "args is NULL");
  check_refusal(policy, items, good, &bad[0], STRAKE_ERROR_INVALID, last, "keys: data is NULL");
  check_refusal(policy, items, good, &bad[1], STRAKE_ERROR_INVALID, last, "sorted_keys overlaps");
  check_refusal(policy, items, good, &bad[2], STRAKE_ERROR_UNSUPPORTED, last, "row_length");
  check_refusal(policy, items, good, &bad[3], STRAKE_ERROR_UNSUPPORTED, last, "limit");
  bad[0] = sort_by("below", items);
  bad[0].source = "bool below(int32_t a, int32_t b) { return a < c; }";
  check_refusal(policy, items, bad[0], &bad[0], STRAKE_ERROR_COMPILE, 0, "");
  CHECK(strake_mpi_sort(rank == last ? NULL : policy, MPI_COMM_WORLD, &good) ==
        STRAKE_ERROR_INVALID);
  check_message(last, "policy is NULL");
}

static void refuse_disagreement(strake_policy *policy, int32_t *items) {
  const strake_sort_args good = sort_of(items);
  const char *const causes[] = {"keys: the type differs", "descending differs", "bits differs",
                                "values: being sorted differs", "less differs"};
  strake_sort_args bad[] = {good, good, good, good, sort_by("below", items)};
  bad[0].keys.type = STRAKE_F32;
  bad[1].descending = true;
  bad[2].bits = 3;
  bad[3].values = strake_array(STRAKE_I32, items + ITEMS);
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    check_refusal(policy, items, good, &bad[i], STRAKE_ERROR_INVALID, NO_CULPRIT, causes[i]);

  /* The type holds one rank's indices, but not all. */
  bad[0] = good;
  bad[0].values = strake_index();
  bad[0].sorted_values = strake_array(STRAKE_U8, items + ITEMS);
  check_refusal(policy, items, bad[0], &bad[0], STRAKE_ERROR_INVALID, NO_CULPRIT, "cannot hold");

  snprintf(current_case, sizeof current_case, "ranks in different calls");
  const strake_scan_args scan = {.n = ITEMS, .in = {good.keys}, .out = good.keys};
  CHECK((rank ? strake_mpi_sort(policy, MPI_COMM_WORLD, &good)
              : strake_mpi_scan(policy, MPI_COMM_WORLD, &scan)) == STRAKE_ERROR_INVALID);
  CHECK(strstr(strake_last_error(), "the call differs") && is_as_filled(policy, items));
}

static void warm_up_on_all_ranks_or_none(strake_policy *policy, int32_t *items) {
  snprintf(current_case, sizeof current_case, "a sort on a warm-up policy");
  const strake_sort_args args = sort_by("below", items);
  strake_policy *warm_up;
  fill(policy, items);
  CHECK_OK(strake_policy_warm_up(policy, &warm_up));
  CHECK_OK(strake_mpi_sort(warm_up, MPI_COMM_WORLD, &args));
  if (ranks > 1) {
    CHECK(strake_mpi_sort(rank ? policy : warm_up, MPI_COMM_WORLD, &args) == STRAKE_ERROR_INVALID);
    CHECK(strstr(strake_last_error(), "warm-up differs"));
  }
  CHECK(is_as_filled(policy, items));
  strake_policy_close(warm_up);
}

static void permute_by_no_order(strake_policy *policy, int32_t *items) {
  snprintf(current_case, sizeof current_case, "a less that is no order");
  const strake_sort_args args = sort_by("chaos", items);
  int32_t found[ITEMS];
  fill(policy, items);
  CHECK_OK(strake_mpi_sort(policy, MPI_COMM_WORLD, &args));
  CHECK_OK(strake_copy(policy, found, items, sizeof found));
  for (int owner = 0; owner < ranks; owner++) {
    int copies[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++)
      if (found[i] >= 0 && found[i] / ITEMS == owner) copies[found[i] % ITEMS]++;
    MPI_Allreduce(MPI_IN_PLACE, copies, ITEMS, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < ITEMS; i++) CHECK(copies[i] == 1);
  }
}

/* Only a fault in the last sort, or in the wait for it, comes after any rank has written. */
static void fail_each_call(strake_policy *policy, int32_t *items, int culprit) {
  int late_faults = 0;
  for (int call = 0;; call++) {
    snprintf(current_case, sizeof current_case, "a fault in call %d of rank %d", call, culprit);
    proxy faulty = proxy_of(policy, WHOLE_PROXY);
    faulty.calls_to_fault = rank == culprit ? call : -1;
    const strake_sort_args args = sort_by("below", items);
    fill(policy, items);
    if (!check_fault(&faulty, culprit, strake_mpi_sort(&faulty.base, MPI_COMM_WORLD, &args))) break;
    late_faults += !is_as_filled(policy, items);
  }
  CHECK(late_faults <= 2 && starts_at(policy, items, rank * ITEMS, 1));
}

/* One rank has all the items, so the others' memory cannot depend on the whole. */
static void take_memory_by_share(strake_policy *policy) {
  snprintf(current_case, sizeof current_case, "a sort's memory");
  const size_t n = rank == 0 ? 100000 : 3, bytes = n * sizeof(int32_t);
  void *keys;
  CHECK_OK(strake_alloc(policy, bytes, &keys));
  CHECK_OK(strake_fill_n(policy, keys, n, &rank, sizeof(int32_t)));
  const strake_sort_args args = {.n = n, .keys = strake_array(STRAKE_I32, keys)};
  proxy counter = proxy_of(policy, WHOLE_PROXY);
  CHECK_OK(strake_mpi_sort(&counter.base, MPI_COMM_WORLD, &args));
  CHECK(counter.allocated_bytes <= bytes + 1024 && counter.launches <= 2 && counter.waits <= 5);
  counter.largest_allocation = 1024;
  if (ranks > 1) {
    CHECK(strake_mpi_sort(&counter.base, MPI_COMM_WORLD, &args) == STRAKE_ERROR_MEMORY);
    check_message(0, "too large");
  }
  CHECK_OK(strake_free(policy, keys));
}

void test_sort_errors(strake_policy *policy) {
  int32_t *items;
  CHECK_OK(strake_alloc(policy, 2 * sizeof *items * ITEMS, (void **)&items));
  refuse_bad_arguments(policy, items);
  if (ranks > 1) refuse_disagreement(policy, items);
  warm_up_on_all_ranks_or_none(policy, items);
  permute_by_no_order(policy, items);
  for (int culprit = 0; culprit < ranks; culprit++) fail_each_call(policy, items, culprit);
  take_memory_by_share(policy);
  CHECK_OK(strake_free(policy, items));
}
