/* Where a merge's tiles begin.
 *   KEEPS  STRAKE_KEEPS_* */
constexpr bool KEEPS_ALL = KEEPS & STRAKE_KEEPS_PARTNER;

template <unsigned LANES>
DEVICE Cut<uint64_t> cut_before_tile(const strake_merge_arguments &job, uint64_t tile,
                                     const Before &before) {
  const GlobalKeys a = {job.a_keys}, b = {job.b_keys};
  const uint64_t diagonal = least(tile * job.tile_items, job.a_n + job.b_n);
  /* A whole warp takes so few steps that the cache would save none. */
  const Cut<uint64_t> cut = merge_path<LANES, uint64_t>(a, job.a_n, b, job.b_n, diagonal, before,
                                                        LANES < 32 ? job.tile_items : 0);
  return KEEPS_ALL ? cut : balance<LANES>(a, b, job.b_n, cut, before);
}
