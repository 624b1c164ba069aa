/* A policy that passes its work on to a real one, counts it, and can fail one call. */
#ifndef STRAKE_TESTS_MPI_PROXY_H
#define STRAKE_TESTS_MPI_PROXY_H

#include <strake/backend.h>

typedef enum proxy_kind {
  WHOLE_PROXY,
  FIRST_RELEASE_PROXY /* it has memory and a scan, and cannot warm up */
} proxy_kind;

typedef struct proxy {
  strake_policy base;
  strake_policy *real;
  int calls_to_fault;  /* negative: none, or no more */
  int launches;        /* calls of an algorithm's slot */
  int waits;           /* copies, syncs and results */
  int allocations;     /* that are not yet freed */
  bool refuses_macros; /* as a plugin with its own compiler would refuse the MPI layer's */
  bool is_captured;    /* as a stream is: it cannot wait */
  size_t allocated_bytes, largest_allocation;
} proxy;

proxy proxy_of(strake_policy *real, proxy_kind kind);

/* Collective: whether the culprit's fault came about. Checks that `status` and its message say so,
 * and that nothing leaked. */
bool check_fault(const proxy *self, int culprit, strake_status status);

#endif
