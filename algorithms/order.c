#include "algorithms/order.h"

#include "policy/error.h"
#include "policy/types.h"

static strake_status check_context(strake_order *order, strake_value_store *store) {
  STRAKE_TRY(strake_check_views(strake_context_names, STRAKE_KIND(VALUE) | STRAKE_KIND(POINTER), 1,
                                order->context, STRAKE_MAX_CONTEXT, &order->contexts));
  if (order->contexts && !order->less) return STRAKE_INVALID("context[0] is set, but less is not");
  return strake_keep_values(strake_context_names, order->context, order->contexts, store);
}

strake_status strake_check_order(const char *keys_name, strake_type type, strake_order *order,
                                 strake_value_store *store) {
  order->key_type = type;
  if (!order->less && !strake_type_is_builtin(type))
    return STRAKE_INVALID("%s: %s is not a built-in type, so it needs a less", keys_name,
                          strake_type_name(type));
  if (strake_type_size(type) > STRAKE_MAX_KEY_BYTES)
    return STRAKE_UNSUPPORTED("%s: a key is past the limit of %d bytes", keys_name,
                              STRAKE_MAX_KEY_BYTES);
  if (order->less && order->nans_greatest)
    return STRAKE_INVALID("nans_greatest is set, but less gives the order");
  if (strake_type_is_integer(type)) order->nans_greatest = false;
  STRAKE_TRY(strake_check_function("less", order->less, order->source));
  STRAKE_TRY(check_context(order, store));
  return strake_check_source(&order->source, order->less != NULL);
}
