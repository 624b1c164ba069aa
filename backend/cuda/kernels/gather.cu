/* to[i] = from[indices[i]], as raw bytes. A thread moves one unit of an item.
 *   UNIT_BYTES, ITEM_UNITS  an item is ITEM_UNITS pieces of UNIT_BYTES bytes
 *   INDEX_BYTES  0 if each item stays at its place
 *   FROM_INDEX   whether an item is its own index, and one unit */
struct Gather {
  const strake_gather_arguments &job;

  DEVICE Unit<UNIT_BYTES> load(size_t piece) const {
    const size_t i = piece / ITEM_UNITS;
    const size_t index = INDEX_BYTES == 8   ? ((const uint64_t *)job.indices)[i]
                         : INDEX_BYTES == 4 ? ((const uint32_t *)job.indices)[i]
                                            : i;
    if constexpr (FROM_INDEX) {
      Bits<uint64_t, UNIT_BYTES> bits;
      bits.value = index;
      return bits.unit[0];
    }
    return ((const Unit<UNIT_BYTES> *)(job.from +
                                       (int64_t)index * job.from_stride))[piece % ITEM_UNITS];
  }

  DEVICE void store(size_t piece, const Unit<UNIT_BYTES> &unit) const {
    ((Unit<UNIT_BYTES> *)(job.to + (int64_t)(piece / ITEM_UNITS) *
                                       job.to_stride))[piece % ITEM_UNITS] = unit;
  }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    strake_kernel(const __grid_constant__ strake_gather_arguments job) {
  wait_for_previous_kernel();
  blocked_for(limited(job.n, job.limit) * ITEM_UNITS, Gather{job});
}
