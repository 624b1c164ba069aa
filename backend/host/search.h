/* The search for a range of needles, for seq and cpu. */
#ifndef STRAKE_HOST_SEARCH_H
#define STRAKE_HOST_SEARCH_H

#include "backend/host/order.h"

typedef struct strake_host_search {
  const strake_search_job *job;
  size_t n, sorted_n; /* within the limits */
  strake_host_order order;
  strake_search_loop *loop;
} strake_host_search;

/* Compiles only a `less`. */
strake_status strake_search_prepare(const strake_policy *policy, const strake_search_job *job,
                                    strake_host_search *search);

void strake_search_range(const strake_host_search *search, size_t first, size_t count);

#endif
