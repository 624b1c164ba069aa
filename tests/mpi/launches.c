/* A call makes a fixed few launches and waits, whatever its size and the number of ranks. */
#include <stdio.h>
#include <string.h>

#include "harness.h"
#include "proxy.h"

/* Parts of one more than a power of two have the most blocks. */
enum { MOST_ITEMS = (1 << 21) + 1 };
typedef enum algebra { INTEGERS, REALS, OWN_OPERATOR, ALGEBRAS } algebra;
typedef enum call { REDUCE, EXCLUSIVE, INCLUSIVE, CALLS } call;

/* Launches and waits, as in docs/mpi.md. */
static const int most[ALGEBRAS][CALLS][2] = {[INTEGERS] = {{1, 2}, {2, 3}, {2, 3}},
                                             [REALS] = {{4, 2}, {12, 4}, {15, 4}},
                                             [OWN_OPERATOR] = {{5, 4}, {15, 10}, {18, 10}}};

static void count_call(proxy *counter, algebra kind, call form, size_t n, void *out) {
  snprintf(current_case, sizeof current_case, "counting call %d of %d on %zu items", form, kind, n);
  const float one = 1, zero = 0;
  float total = 0, last = 0;
  const strake_scan_args scan = {
      .n = n,
      .source = kind == OWN_OPERATOR ? "float add(float a, float b) { return a + b; }" : NULL,
      .op = kind == OWN_OPERATOR ? "add" : "+",
      .in = {STRAKE_VALUE(one)},
      .out = strake_array(STRAKE_F32, out),
      .init = STRAKE_VALUE(zero),
      .total = STRAKE_RESULT(total),
      .accumulator = kind == INTEGERS ? STRAKE_I64 : STRAKE_F32,
      .exclusive = form == EXCLUSIVE};
  if (form == REDUCE) {
    CHECK_OK(strake_mpi_reduce(&counter->base, MPI_COMM_WORLD,
                               &(strake_reduce_args){.n = n,
                                                     .source = scan.source,
                                                     .op = scan.op,
                                                     .in = {scan.in[0]},
                                                     .out = scan.total,
                                                     .accumulator = scan.accumulator}));
  } else {
    CHECK_OK(strake_mpi_scan(&counter->base, MPI_COMM_WORLD, &scan));
    CHECK_OK(strake_copy(counter->real, &last, (float *)out + n - 1, sizeof last));
    CHECK(n * ranks > 1 << 24 || last == (float)(n * (rank + 1) - scan.exclusive));
  }
  CHECK(n * ranks > 1 << 24 || total == (float)(n * ranks));
}

void test_launches(strake_policy *policy) {
  static const size_t sizes[] = {1, 17, 1023, 1025, 100003, MOST_ITEMS};
  void *out;
  CHECK_OK(strake_alloc(policy, MOST_ITEMS * sizeof(float), &out));
  /* The plain loops of seq would take seconds over the last size. */
  const size_t count = sizeof sizes / sizeof *sizes - !strcmp(strake_policy_backend(policy), "seq");
  for (algebra kind = 0; kind < ALGEBRAS; kind++) {
    for (call form = 0; form < CALLS; form++) {
      for (size_t i = 0; i < count; i++) {
        proxy counter = proxy_of(policy, WHOLE_PROXY);
        count_call(&counter, kind, form, sizes[i], out);
        CHECK(counter.launches > 0 && counter.launches <= (ranks > 1 ? most[kind][form][0] : 1));
        CHECK(counter.waits > 0 && counter.waits <= (ranks > 1 ? most[kind][form][1] : 1));
        CHECK(counter.allocated_bytes <= 2 * sizes[i] + (1 << 20));
      }
    }
  }
  proxy plugin = proxy_of(policy, WHOLE_PROXY);
  plugin.refuses_macros = true;
  count_call(&plugin, OWN_OPERATOR, INCLUSIVE, 1025, out);
  /* With no room to scan the short blocks together, they are scanned one by one. */
  proxy nearly_full = proxy_of(policy, WHOLE_PROXY);
  nearly_full.largest_allocation = 16 << 10;
  count_call(&nearly_full, REALS, INCLUSIVE, (1 << 17) + 1, out);
  CHECK(rank == 0 || nearly_full.launches > most[REALS][INCLUSIVE][0]);
  CHECK_OK(strake_free(policy, out));
}
