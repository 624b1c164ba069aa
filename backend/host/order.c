#include "backend/host/order.h"

#include "backend/host/kernel.h"
#include "policy/types.h"

strake_host_order strake_host_order_of(const strake_order *order) {
  const strake_type type = order->key_type;
  const uint64_t sign = strake_type_is_signed(type) ? strake_type_most(type) + 1 : 0;
  return (strake_host_order){order->context, order->descending ? ~sign : sign,
                             order->nans_greatest ? strake_infinity_bits(type) : UINT64_MAX};
}

strake_status strake_compile_for_less(const strake_policy *policy, const strake_order *order,
                                      const strake_kernel_text *text, const void **kernel) {
  strake_kernel_request request = {.key = {.text = text}};
  strake_bind_order(order, &request.binding);
  return strake_host_kernel(policy, &request, kernel);
}
