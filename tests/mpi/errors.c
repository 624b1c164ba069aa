/* A failure on any one rank is returned on all. */
#include <stdio.h>
#include <string.h>

#include "harness.h"
#include "proxy.h"

enum { ITEMS = 7, NO_CULPRIT = -1 };

/* The parts have many blocks, and the operator is the user's, so the scan takes every step. */
static void fail_each_call(strake_policy *policy, proxy_kind kind, int culprit) {
  enum { PART = 1025 };
  const int32_t init = 1, n = PART * ranks;
  void *out;
  CHECK_OK(strake_alloc(policy, PART * sizeof(int32_t), &out));
  for (int call = 0;; call++) {
    snprintf(current_case, sizeof current_case, "a fault in call %d of rank %d", call, culprit);
    proxy faulty = proxy_of(policy, kind);
    faulty.calls_to_fault = rank == culprit ? call : -1;
    int32_t total = 0;
    const strake_status status = strake_mpi_scan(
        &faulty.base, MPI_COMM_WORLD,
        &(strake_scan_args){.n = PART,
                            .source = "int32_t add(int32_t a, int32_t b) { return a + b; }",
                            .op = "add",
                            .in = {strake_index()},
                            .out = strake_array(STRAKE_I32, out),
                            .init = strake_value(STRAKE_I32, &init),
                            .total = strake_result(STRAKE_I32, &total)});
    if (check_fault(&faulty, culprit, status)) continue;
    CHECK(call > 0 && total == init + n * (n - 1) / 2);
    break;
  }
  CHECK_OK(strake_free(policy, out));
}

static strake_scan_args sum_of(void *items) {
  return (strake_scan_args){.n = ITEMS,
                            .source = "int32_t last(int32_t a, int32_t b) { return b; }",
                            .in = {strake_array(STRAKE_I32, items)},
                            .out = strake_array(STRAKE_I32, items)};
}

/* The last rank passes `bad`, and the others a good call. No rank may write anything. */
static void check_refusal(strake_policy *policy, const strake_scan_args *bad, void *items,
                          strake_status status, int culprit, const char *cause) {
  snprintf(current_case, sizeof current_case, "the refusal \"%s\"", cause);
  const int32_t before[ITEMS] = {1, 2, 3, 4, 5, 6, 7};
  int32_t after[ITEMS];
  const strake_scan_args good = sum_of(items);
  CHECK_OK(strake_copy(policy, items, before, sizeof before));
  CHECK(strake_mpi_scan(policy, MPI_COMM_WORLD, rank == ranks - 1 ? bad : &good) == status);
  if (culprit != NO_CULPRIT) check_message(culprit, cause);
  CHECK(strstr(strake_last_error(), cause));
  CHECK_OK(strake_copy(policy, after, items, sizeof after));
  CHECK(memcmp(before, after, sizeof before) == 0);
}

static void refuse_bad_arguments(strake_policy *policy, void *items) {
  const int last = ranks - 1;
  check_refusal(policy, NULL, items, STRAKE_ERROR_INVALID, last, "args is NULL");
  strake_scan_args bad = sum_of(items);
  bad.out.data = NULL;
  check_refusal(policy, &bad, items, STRAKE_ERROR_INVALID, last, "out: data is NULL");
  bad.out.data = (int32_t *)items + 1;
  check_refusal(policy, &bad, items, STRAKE_ERROR_INVALID, last, "out overlaps in[0]");
  bad = sum_of(items);
  bad.row_length = 2;
  check_refusal(policy, &bad, items, STRAKE_ERROR_UNSUPPORTED, last, "row_length");
  bad = sum_of(items);
  bad.offset_base = 1;
  check_refusal(policy, &bad, items, STRAKE_ERROR_UNSUPPORTED, last, "offset_base");
  bad = sum_of(items);
  bad.limit = strake_array(STRAKE_I32, (int32_t *)items + ITEMS);
  check_refusal(policy, &bad, items, STRAKE_ERROR_UNSUPPORTED, last, "limit");
  bad = sum_of(items);
  bad.accumulator = STRAKE_I32;
  bad.finish = "last"; /* it takes one input too few, which only the compiler sees */
  bad.in[1] = bad.in[0];
  check_refusal(policy, &bad, items, STRAKE_ERROR_COMPILE, last, "");

  const strake_scan_args good = sum_of(items);
  CHECK(strake_mpi_scan(rank == last ? NULL : policy, MPI_COMM_WORLD, &good) ==
        STRAKE_ERROR_INVALID);
  check_message(last, "policy is NULL");
  CHECK(strake_mpi_scan(policy, MPI_COMM_NULL, &good) == STRAKE_ERROR_INVALID);

  proxy stream = proxy_of(policy, WHOLE_PROXY);
  stream.is_captured = rank == last;
  check_refusal(&stream.base, &good, items, STRAKE_ERROR_INVALID, last, "captured");
  CHECK(stream.launches == 0);
}

/* The first release's structs end before `limit`, so what lies there is not read. */
static void take_released_sizes(strake_policy *policy, void *items) {
  snprintf(current_case, sizeof current_case, "the sizes of the first release");
  const int32_t one = 1;
  int32_t total = 0;
  const strake_view ones = strake_value(STRAKE_I32, &one);
  const strake_view result = strake_result(STRAKE_I32, &total);
  const strake_view limit = strake_array(STRAKE_I32, items);
  strake_reduce_args reduce = {.n = ITEMS, .in = {ones}, .out = result, .limit = limit};
  size_t size = offsetof(strake_reduce_args, limit);
  CHECK_OK(strake_mpi_reduce_sized(policy, MPI_COMM_WORLD, &reduce, size));
  CHECK(total == ITEMS * ranks);
  CHECK(strake_mpi_reduce_sized(policy, MPI_COMM_WORLD, &reduce, size - 8) == STRAKE_ERROR_INVALID);
  CHECK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &reduce) == STRAKE_ERROR_UNSUPPORTED);
  CHECK(strstr(strake_last_error(), "limit"));
  reduce.limit = (strake_view){0};
  reduce.offset_base = 1;
  CHECK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &reduce) == STRAKE_ERROR_UNSUPPORTED);
  CHECK(strstr(strake_last_error(), "offset_base"));
  reduce.offset_base = 0;
  reduce.at = result;
  CHECK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &reduce) == STRAKE_ERROR_UNSUPPORTED);
  CHECK(strstr(strake_last_error(), "at: "));

  const strake_scan_args scan = {
      .n = 1, .in = {ones}, .total = result, .accumulator = STRAKE_I32, .limit = limit};
  size = offsetof(strake_scan_args, limit);
  CHECK_OK(strake_mpi_scan_sized(policy, MPI_COMM_WORLD, &scan, size));
  CHECK(total == ranks);
  CHECK(strake_mpi_scan_sized(policy, MPI_COMM_WORLD, &scan, size - 8) == STRAKE_ERROR_INVALID);
}

static void refuse_disagreement(strake_policy *policy, void *items) {
  const int32_t init = 0;
  const char *const causes[] = {"op differs", "exclusive differs", "accumulator differs",
                                "init differs", "source differs"};
  strake_scan_args bad[] = {sum_of(items), sum_of(items), sum_of(items), sum_of(items),
                            sum_of(items)};
  bad[0].op = "max";
  bad[1].exclusive = true;
  bad[2].accumulator = STRAKE_F32;
  bad[3].init = strake_value(STRAKE_I32, &init);
  bad[4].source = NULL;
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    check_refusal(policy, &bad[i], items, STRAKE_ERROR_INVALID, NO_CULPRIT, causes[i]);

  snprintf(current_case, sizeof current_case, "too many items");
  int32_t total;
  const strake_reduce_args huge = {.n = INT64_MAX,
                                   .in = {strake_value(STRAKE_I32, &init)},
                                   .out = strake_result(STRAKE_I32, &total)};
  CHECK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &huge) == STRAKE_ERROR_INVALID);
  CHECK(strstr(strake_last_error(), "overflow"));
}

static void warm_up_on_all_ranks_or_none(strake_policy *policy, void *items) {
  const strake_scan_args good = sum_of(items);
  const int32_t before[ITEMS] = {1, 2, 3, 4, 5, 6, 7};
  int32_t after[ITEMS];
  snprintf(current_case, sizeof current_case, "a warm-up policy");
  strake_policy *warm_up;
  CHECK_OK(strake_policy_warm_up(policy, &warm_up));
  CHECK_OK(strake_copy(policy, items, before, sizeof before));
  CHECK_OK(strake_mpi_scan(warm_up, MPI_COMM_WORLD, &good));
  if (ranks > 1) {
    CHECK(strake_mpi_scan(rank == 0 ? warm_up : policy, MPI_COMM_WORLD, &good) ==
          STRAKE_ERROR_INVALID);
    CHECK(strstr(strake_last_error(), "warm-up differs"));
  }
  CHECK_OK(strake_copy(policy, after, items, sizeof after));
  CHECK(memcmp(before, after, sizeof before) == 0);
  strake_policy_close(warm_up);
}

/* A user's operator needs `init` only if every part is empty. */
static void reduce_without_identity(strake_policy *policy, void *items) {
  snprintf(current_case, sizeof current_case, "an operator with no identity");
  const int32_t given[] = {4, 9};
  int32_t total = 0;
  CHECK_OK(strake_copy(policy, items, given, sizeof given));
  strake_reduce_args args = {.source = sum_of(items).source,
                             .op = "last",
                             .in = {strake_array(STRAKE_I32, items)},
                             .out = strake_result(STRAKE_I32, &total)};
  CHECK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &args) == STRAKE_ERROR_INVALID);
  CHECK(strstr(strake_last_error(), "init must be set"));
  args.n = rank == 0 ? 2 : 0;
  CHECK_OK(strake_mpi_reduce(policy, MPI_COMM_WORLD, &args));
  CHECK(total == 9);
}

void test_errors(strake_policy *policy) {
  void *items;
  CHECK_OK(strake_alloc(policy, (ITEMS + 1) * sizeof(int32_t), &items));
  refuse_bad_arguments(policy, items);
  take_released_sizes(policy, items);
  if (ranks > 1) refuse_disagreement(policy, items);
  warm_up_on_all_ranks_or_none(policy, items);
  reduce_without_identity(policy, items);
  for (int culprit = 0; culprit < ranks; culprit++) fail_each_call(policy, WHOLE_PROXY, culprit);
  fail_each_call(policy, FIRST_RELEASE_PROXY, ranks / 2);
  CHECK_OK(strake_free(policy, items));
}
