/* A whole sort by offsets in one launch, where all the items would fit one tile. Each block reads
 * and checks every offset, and sorts the segments that start in its span. */
struct SpanOfSegments {
  uint32_t heads[CAPACITY / 32 + 2];
  uint32_t first, end;

  /* Called by the whole block. Returns whether the offsets are right. */
  DEVICE bool find(const Job &job, const strake_offset_arguments &given) {
    const SegmentStarts starts(given);
    const uint32_t segments = given.segments, low = blockIdx.x * job.span_items;
    const uint32_t high = low + job.span_items;
    for (uint32_t i = threadIdx.x; i < CAPACITY / 32 + 2; i += THREADS) heads[i] = 0;
    if (threadIdx.x == 0) first = end = ~0u;
    __syncthreads();
    bool is_wrong = false;
#pragma unroll 1
    for (uint32_t k = threadIdx.x; k <= segments; k += THREADS) {
      const ItemIndex earlier = k ? starts[k - 1] : 0, start = starts[k];
      is_wrong |= earlier > start || start > job.n;
      if (is_wrong) break;
      atomicOr(&heads[start / 32], 1u << start % 32);
      if (start >= low && (k == 0 || earlier < low)) atomicMin(&first, start);
      if (k == segments || (start >= high && (k == 0 || earlier < high))) atomicMin(&end, start);
    }
    return !__syncthreads_or(is_wrong);
  }

  DEVICE uint32_t start_of(uint32_t i) const {
    uint32_t word = i / 32, bits = heads[word] & ~0u >> 31 - i % 32;
    while (!bits) bits = heads[--word];
    return 32 * word + highest_lane(bits);
  }

  DEVICE uint32_t end_of(uint32_t i) const {
    uint32_t word = i / 32, bits = heads[word] & ~1u << i % 32;
    while (!bits) bits = heads[++word];
    return 32 * word + __ffs(bits) - 1;
  }
};

/* Each thread counts the items that come before its one, which is far quicker than rounds of
 * merges. It needs a true order, or two items could take one place. */
template <class Value = MovedValue>
DEVICE void sort_by_counting(const Order &order, Stage &stage, const SpanOfSegments &span) {
  const uint32_t first = span.first, count = span.end - first, own = threadIdx.x;
  const bool has_item = own < count;
  uint32_t start = 0, end = 0, place = 0;
  Item item = {};
  if (has_item) {
    item.load<GivenKey>(order.job.input.keys, first + own);
    if constexpr (Value::BYTES && !VALUES_ARE_NUMBERS)
      item.load<Value>(order.job.input.values, first + own);
    place = start = span.start_of(first + own) - first;
    end = span.end_of(first + own) - first;
    if constexpr (Value::BYTES && VALUES_ARE_NUMBERS)
      item.set<Value>(VALUES == STRAKE_VALUES_POSITION ? own - start : first + own);
    stage.item[own] = item = order.encode(item);
  }
  __syncthreads();
#pragma unroll 4
  for (uint32_t i = start; i < end; i++) {
    const Item other = stage.item[i];
    place += i < own ? !order.before(item, other) : order.before(other, item);
  }
  __syncthreads();
  if (has_item) stage.item[place] = item;
  __syncthreads();
  const auto same = [](uint32_t i) INLINED { return i; };
  Mover<decltype(same)>{order, stage, first, count, same}.write(0);
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    strake_kernel(const __grid_constant__ Job job VIEW_PARAMETERS,
                  const __grid_constant__ strake_offset_arguments given) {
  extern __shared__ uint4 memory[];
  __shared__ SpanOfSegments span;
  Shared &s = *(Shared *)memory;
  const Order order = {job, Views{VIEW_ARGUMENTS}.read(0)};
  if (!span.find(job, given) || span.end <= span.first) return;
#if !STRAKE_HAS_LESS
  if (span.end - span.first <= THREADS) return sort_by_counting(order, s.stage, span);
#endif
  TileSort{job, order, s, short_tile(span.first, span.end), span.heads}.run();
}
