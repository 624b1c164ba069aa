static void strake_run(const strake_host_order *order, strake_key_run sorted,
                       strake_key_run needles, size_t *lower, size_t *upper) {
  const strake_inputs context = strake_read_inputs(order->context, 0);
  strake_search_keys((strake_comparer){sizeof(strake_key), &context}, sorted, needles, lower,
                     upper);
}

STRAKE_EXPORT strake_search_loop *const strake_kernel = strake_run;
