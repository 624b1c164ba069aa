/* The order of the calls that compare keys: sort, merge and search. */
#ifndef STRAKE_ALGORITHMS_ORDER_H
#define STRAKE_ALGORITHMS_ORDER_H

#include "algorithms/arguments.h"

/* The unchecked order in a call's argument struct. */
#define STRAKE_ORDER_OF(args)                \
  ((strake_order){                           \
      .descending = (args).descending,       \
      .nans_greatest = (args).nans_greatest, \
      .source = (args).source,               \
      .less = (args).less,                   \
      .context = {(args).context[0], (args).context[1], (args).context[2], (args).context[3]}})

/* Checks and normalises an order of keys of a known `type`, and moves its values into `store`. */
strake_status strake_check_order(const char *keys_name, strake_type type, strake_order *order,
                                 strake_value_store *store);

#endif
