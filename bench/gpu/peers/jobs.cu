// The jobs in problems/jobs.h, in Thrust. Keys are plain integers, so that every sort is a radix
// sort. Steps are fused through iterators, nothing is allocated once warm, and the only waits are
// reduce_by_key's, for its count.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "gpu/peers/support.cuh"

namespace bench::gpu {
namespace {

struct PackEntry {
  uint32_t bits;
  __host__ __device__ uint64_t operator()(uint32_t row, uint32_t column = 0) const {
    return uint64_t{row} << bits | column;
  }
};

struct ColumnOfEntry {
  uint32_t bits;
  __device__ uint32_t operator()(uint64_t key) const { return key & ((1ULL << bits) - 1); }
};

struct CellOfParticle {
  uint32_t side;
  __device__ uint32_t operator()(Particle particle) const { return particle.cell(side); }
};

const thrust::counting_iterator<uint32_t> from_zero(0);

template <class T>
void copy_items(const Device &device, const T *from, size_t n, T *to) {
  check_cuda(cudaMemcpyAsync(to, from, n * sizeof(T), cudaMemcpyDeviceToDevice, device.stream()));
}

void run_in_thrust(const Device &device, Scratch &scratch, const CsrAssembly &job) {
  const auto on = thrust_on(device, scratch);
  const PackEntry pack = {job.column_bits};
  uint64_t *keys = job.spare_keys;
  thrust::transform(on, job.rows, job.rows + job.n, job.columns, keys, pack);
  copy_items(device, job.values, job.n, job.spare_values);
  thrust::stable_sort_by_key(on, keys, keys + job.n, job.spare_values);
  uint64_t *end =
      thrust::reduce_by_key(on, keys, keys + job.n, job.spare_values, job.keys, job.out_values)
          .first;
  thrust::transform(on, job.keys, end, job.out_columns, ColumnOfEntry{job.column_bits});
  const auto first_keys = thrust::make_transform_iterator(from_zero, pack);
  thrust::lower_bound(on, job.keys, end, first_keys, first_keys + job.order + 1, job.offsets);
}

void run_in_thrust(const Device &device, Scratch &scratch, const CellList &job) {
  const auto on = thrust_on(device, scratch);
  uint32_t *cells = job.cells, *order = job.spare;
  thrust::transform(on, job.particles, job.particles + job.n, cells, CellOfParticle{job.side});
  thrust::sequence(on, order, order + job.n);
  thrust::stable_sort_by_key(on, cells, cells + job.n, order);
  thrust::gather(on, order, order + job.n, job.particles, job.sorted);
  thrust::lower_bound(on, cells, cells + job.n, from_zero, from_zero + job.cell_count() + 1,
                      job.starts);
}

// Thrust has no selection, so the groups are sorted.
void run_in_thrust(const Device &device, Scratch &scratch, const GroupBy &job) {
  const auto on = thrust_on(device, scratch);
  uint32_t *ids = job.spare_ids, *amounts = job.spare_amounts;
  copy_items(device, job.ids, job.n, ids);
  copy_items(device, job.amounts, job.n, amounts);
  thrust::stable_sort_by_key(on, ids, ids + job.n, amounts);
  uint32_t *end =
      thrust::reduce_by_key(on, ids, ids + job.n, amounts, job.groups, job.totals).second;
  thrust::stable_sort_by_key(on, job.totals, end, job.groups, cuda::std::greater<uint32_t>());
  copy_items(device, job.totals, job.k, job.top_totals);
  copy_items(device, job.groups, job.k, job.top_ids);
}

template <class Job>
Call thrust_twin(const Device &device, const Job &job) {
  return [=, &device, scratch = Scratch()](size_t) mutable { run_in_thrust(device, scratch, job); };
}

}  // namespace

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const CsrAssembly &job) {
  race.add_rival("thrust " + version(), thrust_twin(device, job));
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const CellList &job) {
  race.add_rival("thrust " + version(), thrust_twin(device, job));
}

template <int copy>
void Peers<copy>::add(Race &race, const Device &device, const GroupBy &job) {
  race.add_rival("thrust " + version(), thrust_twin(device, job));
}

BENCH_PEERS_FOR(CsrAssembly);
BENCH_PEERS_FOR(CellList);
BENCH_PEERS_FOR(GroupBy);

}  // namespace bench::gpu
