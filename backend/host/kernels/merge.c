static size_t strake_run(const strake_host_order *order, unsigned keeps, size_t first, size_t count,
                         strake_merge_tile *tile, uint32_t *entries) {
  const strake_inputs context = strake_read_inputs(order->context, 0);
  return strake_merge_keys((strake_comparer){sizeof(strake_key), &context}, keeps, first, count,
                           tile, entries);
}

STRAKE_EXPORT strake_merge_loop *const strake_kernel = strake_run;
