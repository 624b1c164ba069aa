/* A block finds the best k of a segment. If segments may be long, an earlier launch of the same
 * kernel does so for their parts, and a segment then reads only its parts' winners. Those are in
 * input order, so ties still go to the earlier item. */
DEVICE size_t count_parts(const Job &job, Span span) {
  if (!job.most_parts || span.length < 2 * job.part_items) return 0;
  return least(span.length / job.part_items, job.most_parts);
}

/* By offsets, part p belongs to the segment that holds the last item of the p-th `part_items`. */
DEVICE size_t first_part(const Job &job, size_t segment, Span span) {
  return job.offsets.bytes ? span.first / job.part_items : segment * job.most_parts;
}

/* Called by a whole warp, which searches 32 ways at a time. */
DEVICE size_t segment_of_part(const Job &job, uint32_t part) {
  if (!job.offsets.bytes) return part / (uint32_t)job.most_parts;
  const size_t item = (part + 1) * job.part_items - 1;
  size_t segment = 0;
#pragma unroll 1
  for (size_t count = job.segments; count > 1;) {
    const size_t step = (count + 31) / 32, probe = lane_id() * step;
    const size_t passed =
        step * warp_sum(probe && probe < count && segment_start(job, segment + probe) <= item);
    segment += passed;
    count = least(step, count - passed);
  }
  return segment;
}

/* What a block works on. It is in shared memory, to leave the registers to the filter. */
struct Task {
  Keys keys;
  Span span;
  size_t origin; /* of a part, its first position; of a segment, its first winner */
  bool reads_winners;
};

DEVICE Task task_of(const Job &job, size_t number, bool is_part) {
  const size_t segment = is_part ? segment_of_part(job, number) : number;
  const Span span = span_of(job, segment);
  const size_t parts = count_parts(job, span);
  if (!parts)
    return {{item_of(job.keys, span.first), job.keys.stride, is_part ? 0 : (uint32_t)span.length},
            span};
  const size_t first = first_part(job, segment, span);
  if (!is_part)
    return {{job.winner_keys + first * job.k * KEY_BYTES, KEY_BYTES, (uint32_t)(parts * job.k)},
            span,
            first * job.k,
            true};
  const size_t j = number - first, each = span.length / parts, origin = j * each;
  const uint32_t count = j >= parts ? 0 : j + 1 < parts ? each : span.length - origin;
  return {{item_of(job.keys, span.first + origin), job.keys.stride, count}, span, origin};
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_top_k_arguments job, const uint32_t is_part) {
  __shared__ Task task;
  if (is_part) let_next_kernel_start();
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < DIGITS; i += THREADS) tally.digit_counts[i] = 0;
  wait_for_previous_kernel();
  const Candidates candidates = {job.capacity};
#pragma unroll 1
  for (size_t number = blockIdx.x; number < (is_part ? gridDim.x : job.segments);
       number += gridDim.x) {
    __syncthreads();
    if (threadIdx.x < 32) {
      const Task found = task_of(job, number, is_part);
      if (threadIdx.x == 0) task = found, tally.count = 0;
    }
    __syncthreads();
    if (task.keys.count == 0) continue;
    filter(job, task.keys);
    const uint32_t count = settle(candidates, job.k, is_part || job.unsorted);
#pragma unroll 1
    for (uint32_t j = threadIdx.x; j < count; j += THREADS) {
      const uint32_t place = candidates.places()[j];
      if (is_part) {
        ((Key *)job.winner_keys)[number * job.k + j] =
            *(const Key *)(task.keys.data + (int64_t)place * task.keys.stride);
        job.winner_positions[number * job.k + j] = task.origin + place;
      } else {
        store_item(job, number * job.pitch + j, task.span,
                   task.reads_winners ? job.winner_positions[task.origin + place] : place);
      }
    }
  }
}
