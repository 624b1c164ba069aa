/* A job's order, as the host's loops take it. */
#ifndef STRAKE_HOST_ORDER_H
#define STRAKE_HOST_ORDER_H

#include "backend/jit/jit.h"

/* Kernel files have no includes of their own. */
#include "backend/host/kernels/order_interface.h"

/* It points into `order`. */
strake_host_order strake_host_order_of(const strake_order *order);

/* The address of the pointer to the loop that `text` makes of a user's `less`. */
strake_status strake_compile_for_less(const strake_policy *policy, const strake_order *order,
                                      const strake_kernel_text *text, const void **kernel);

static inline strake_key_run strake_run_of(strake_view keys, size_t first, size_t end) {
  return (strake_key_run){keys.data, keys.stride, first, end};
}

#endif
