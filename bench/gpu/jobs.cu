// Whole jobs, timed on the host from the first call to the end of a sync.
#include "gpu/cells.h"
#include "gpu/peers.cuh"

namespace bench::gpu {
namespace {

template <class T>
struct JobArray : Array<T> {
  JobArray(const Device &device, size_t n) : Array<T>(device, n, 0, Cache::warm) {}
  operator T *() const { return this->data(0); }
};

template <class Job>
Result race_job(const Device &device, const Job &job, std::function<void()> reset,
                std::function<bool()> is_correct) {
  Race race;
  race.reset = std::move(reset);
  race.is_correct = std::move(is_correct);
  race.strake = [&](size_t) { job.run_with_strake(device.policy()); };
  add_cccl_peers(race, device, job);
  Timing timing = device.wall_timing();
  timing.rounds = 101;
  return race.run(timing);
}

// Matrices of 2^20 rows. Each square of a mesh couples its 4 corners, so most entries repeat. A
// graph's edges join random vertices, and few repeat.
struct Triplets {
  static constexpr uint32_t bits = 20, side = 1 << bits / 2;
  bool is_mesh;

  size_t count() const { return is_mesh ? size_t{16} * (side - 1) * (side - 1) : 1 << 25; }

  // Its row for 0, and its column for 1.
  __device__ uint32_t index(size_t i, uint32_t axis) const {
    if (!is_mesh) return random_bits(i % 16 ? i : i / 2, axis) >> (64 - bits);
    const uint32_t square = i / 16, corner = i >> 2 * axis & 3;
    return (square / (side - 1) + corner / 2) * side + square % (side - 1) + corner % 2;
  }
};

// Each triplet finds its entry, and adds to a second copy of it. Values are small positive
// integers, so any order gives the same sum, and an entry that no triplet has shows.
bool is_assembled(const Device &device, const CsrAssembly &job) {
  const bool has_rows = all_indices(device, job.order, [=] __device__(size_t row) {
    const uint32_t first = job.offsets[row], end = job.offsets[row + 1];
    if (first > end || end > job.n || job.offsets[0] != 0) return false;
    for (uint32_t j = first + 1; j < end; j++)
      if (job.out_columns[j - 1] >= job.out_columns[j]) return false;
    return true;
  });
  if (!has_rows) return false;
  float *sums = job.spare_values;
  check_cuda(cudaMemsetAsync(sums, 0, job.n * sizeof *sums, device.stream()));
  const bool has_entries = all_indices(device, job.n, [=] __device__(size_t i) {
    for (uint32_t j = job.offsets[job.rows[i]]; j < job.offsets[job.rows[i] + 1]; j++)
      if (job.out_columns[j] == job.columns[i]) return atomicAdd(sums + j, job.values[i]) >= 0;
    return false;
  });
  return has_entries && all_indices(device, job.n, [=] __device__(size_t j) {
           return j >= job.offsets[job.order] || (sums[j] > 0 && sums[j] == job.out_values[j]);
         });
}

Result measure_assembly(const Device &device, Triplets triplets) {
  const size_t n = triplets.count(), order = size_t{1} << Triplets::bits;
  const JobArray<uint32_t> rows(device, n), columns(device, n), out_columns(device, n);
  const JobArray<uint32_t> offsets(device, order + 1), count(device, 1);
  const JobArray<float> values(device, n), out_values(device, n), spare_values(device, n);
  const JobArray<uint64_t> keys(device, n), spare_keys(device, n);
  rows.generate([=] __device__(size_t i) { return triplets.index(i, 0); });
  columns.generate([=] __device__(size_t i) { return triplets.index(i, 1); });
  values.generate([] __device__(size_t i) { return float(1 + random_bits(i, 2) % 100); });
  const CsrAssembly job = {n,          order,        Triplets::bits, rows,       columns,
                           values,     offsets,      out_columns,    out_values, keys,
                           spare_keys, spare_values, count};
  const auto reset = [&] {
    offsets.spoil();
    out_columns.spoil();
    out_values.spoil();
  };
  return race_job(device, job, reset, [&] { return is_assembled(device, job); });
}

// 8 to a cell. Either anywhere, or as one step of a simulation leaves them: near their old order.
struct Particles {
  static constexpr uint32_t side = 128, count = 8 * side * side * side;
  bool is_shuffled;

  __device__ float coordinate(size_t i, uint32_t old_cell, uint32_t axis) const {
    const float fraction = float(random_bits(i, axis) >> 48) * 0x1p-16F;
    if (is_shuffled) return fraction * side;
    return fminf(fmaxf(float(old_cell % side) - 0.125F + 1.25F * fraction, 0), side - 0.5F);
  }

  __device__ Particle operator()(size_t i) const {
    const uint32_t cell = i / 8;
    return {coordinate(i, cell, 0), coordinate(i, cell / side, 1),
            coordinate(i, cell / side / side, 2), uint32_t(i)};
  }
};

bool is_cell_list(const Device &device, const CellList &job) {
  return all_indices(device, job.n, [=] __device__(size_t i) {
    const size_t cells = job.cell_count();
    if (i < cells && job.starts[i] > job.starts[i + 1]) return false;
    const Particle p = job.sorted[i], before = job.sorted[i ? i - 1 : 0];
    if (p.id >= job.n || job.starts[0] != 0 || job.starts[cells] != job.n) return false;
    const Particle given = job.particles[p.id];
    const uint32_t cell = given.cell(job.side);
    return p.x == given.x && p.y == given.y && p.z == given.z && job.starts[cell] <= i &&
           i < job.starts[cell + 1] && (i == job.starts[cell] || before.id < p.id);
  });
}

Result measure_cell_list(const Device &device, Particles made) {
  constexpr size_t n = Particles::count, side = Particles::side;
  const JobArray<Particle> particles(device, n), sorted(device, n);
  const JobArray<uint32_t> starts(device, side * side * side + 1), cells(device, n),
      spare(device, n);
  particles.generate(made);
  const CellList job = {n, side, particles, sorted, starts, cells, spare};
  const auto reset = [&] {
    sorted.spoil();
    starts.spoil();
  };
  return race_job(device, job, reset, [&] { return is_cell_list(device, job); });
}

// Of ten million ids. When skewed, the commonest has about a fiftieth of the rows.
struct Ids {
  static constexpr uint32_t count = 10'000'000;
  bool is_skewed;

  __device__ uint32_t operator()(size_t i) const {
    const double x = double(random_bits(i, 0) >> 11) * 0x1p-53;
    return uint64_t((is_skewed ? x * x * x * x : x) * count) * 7919 % count;
  }
};

bool has_top_groups(const Device &device, const GroupBy &job, const uint32_t *totals) {
  return all_indices(device, Ids::count, [=] __device__(size_t id) {
    // An id's place is the number of those chosen that beat it.
    size_t place = job.k;
    while (place && (totals[id] > job.top_totals[place - 1] ||
                     (totals[id] == job.top_totals[place - 1] && id <= job.top_ids[place - 1])))
      place--;
    if (place < job.k && job.top_ids[place] != id) return false;
    return id >= job.k ||
           (job.top_ids[id] < Ids::count && totals[job.top_ids[id]] == job.top_totals[id] &&
            (id == 0 || job.top_ids[id] != job.top_ids[id - 1]));
  });
}

Result measure_group_by(const Device &device, Ids made) {
  constexpr size_t n = 1 << 25, k = 100;
  const JobArray<uint32_t> ids(device, n), amounts(device, n), groups(device, n), totals(device, n);
  const JobArray<uint32_t> spare_ids(device, n), spare_amounts(device, n), count(device, 1);
  const JobArray<uint32_t> top_ids(device, k), top_totals(device, k), by_id(device, Ids::count);
  ids.generate(made);
  amounts.generate([] __device__(size_t i) { return uint32_t(1 + random_bits(i, 1) % 1000); });
  const GroupBy job = {n,      k,      ids,       amounts,       top_ids, top_totals,
                       groups, totals, spare_ids, spare_amounts, count};
  uint32_t *expected = by_id;
  check_cuda(cudaMemsetAsync(expected, 0, by_id.bytes(), device.stream()));
  for_each_index(device, n,
                 [=] __device__(size_t i) { atomicAdd(expected + job.ids[i], job.amounts[i]); });
  const auto reset = [&] {
    top_ids.spoil();
    top_totals.spoil();
  };
  return race_job(device, job, reset, [&] { return has_top_groups(device, job, expected); });
}

}  // namespace

void add_job_cells(Suite &suite, const Device &device) {
  suite.add("job/coo_to_csr-mesh/16M", [&] { return measure_assembly(device, {true}); });
  suite.add("job/coo_to_csr-graph/32M", [&] { return measure_assembly(device, {false}); });
  suite.add("job/cell_list-moved/16M", [&] { return measure_cell_list(device, {false}); });
  suite.add("job/cell_list-shuffled/16M", [&] { return measure_cell_list(device, {true}); });
  suite.add("job/group_by-even/32M", [&] { return measure_group_by(device, {false}); });
  suite.add("job/group_by-skewed/32M", [&] { return measure_group_by(device, {true}); });
}

}  // namespace bench::gpu
