#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/reductions.h"

namespace bench::gpu {
namespace {

template <class Problem>
struct ProblemItems {
  size_t n;
  __device__ auto operator()(size_t i) const { return Problem::item(i, n); }
};

template <class T>
struct Always {
  T value;
  __device__ T operator()(size_t) const { return value; }
};

template <class Problem>
Result measure_reduction(const Device &device, size_t n) {
  using Out = typename Problem::Out;
  const Array<typename Problem::In> in(device, n);
  const Array<Out> out(device, 1, 0, Cache::warm);
  in.generate_in_each_slot(ProblemItems<Problem>{n});

  Race race;
  race.bytes_moved = bytes_needed<Problem>(n);
  race.reset = [&] { out.spoil(); };
  race.is_correct = [&] { return out.holds(Always<Out>{Problem::answer(n)}); };
  race.strake = [&](size_t turn) { Problem::run(device.policy(), in.data(turn), n, out.data(0)); };
  add_cccl_peers(race, device, WholeReduceJob<Problem>{in, out.data(0)});
  return race.run(device.device_timing());
}

template <class Problem>
void add_cells(Suite &suite, const Device &device) {
  for (size_t bytes = KiB; bytes <= GiB; bytes *= 4) {
    const bool is_standard = bytes == 16 * KiB || bytes == MiB || bytes == 64 * MiB || bytes == GiB;
    suite.add(
        Problem::name + ("/" + size_name(bytes)),
        [=, &device] {
          return measure_reduction<Problem>(device, bytes / sizeof(typename Problem::In));
        },
        is_standard ? Set::standard : Set::full);
  }
}

}  // namespace

void add_reduce_cells(Suite &suite, const Device &device) {
  add_cells<CountBytes>(suite, device);
  add_cells<WideSum>(suite, device);
  add_cells<WideningTotal>(suite, device);
  add_cells<SumOfSquares>(suite, device);
  add_cells<TotalOfTallies>(suite, device);
  add_cells<Argmin>(suite, device);
  add_cells<Find<false>>(suite, device);
  add_cells<Find<true>>(suite, device);
}

}  // namespace bench::gpu
