#include <utility>

#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/transforms.h"

namespace bench::gpu {
namespace {

enum class Layout { aligned, misaligned, in_place };

template <class Problem, size_t... k>
Result measure(const Device &device, size_t n, Layout layout, std::index_sequence<k...>) {
  using T = typename Problem::Item;
  const Problem function{};
  const bool misaligned = layout == Layout::misaligned, in_place = layout == Layout::in_place;
  constexpr size_t last = Problem::inputs - 1;
  const Array<T> in[] = {Array<T>(device, n, misaligned ? misaligned_input(k) : 0)...};
  const Array<T> out =
      in_place ? in[last] : Array<T>(device, n, misaligned ? misaligned_output : 0);
  for (size_t i = 0; i <= last; i++) in[i].generate(RandomItems<T>{i});

  Race race;
  race.bytes_moved = (Problem::inputs + 1) * out.bytes();
  race.reset = [&] { in_place ? out.generate(RandomItems<T>{last}) : out.spoil(); };
  race.is_correct = [&] { return out.holds(TransformOutput<Problem>{function}); };
  race.strake = [&](size_t turn) {
    function.with_strake(device.policy(), n, out.data(turn), in[k].data(turn)...);
  };
  add_cccl_peers(race, device, TransformJob<Problem>{in, out});
  race.limit = copy_limit(device, out.buffer(), in[0].buffer(), out.bytes());
  return race.run(device.device_timing());
}

// `bytes` is the size of each array.
template <class Problem>
void add_transform(Suite &suite, const Device &device, const std::string &name, Layout layout,
                   size_t bytes = GiB) {
  const size_t n = bytes / sizeof(typename Problem::Item);
  suite.add(
      "transform/" + name + "/" + size_name(bytes),
      [=, &device] {
        return measure<Problem>(device, n, layout, std::make_index_sequence<Problem::inputs>{});
      },
      set_for(bytes / 4));
}

template <class Problem>
void add_mix(Suite &suite, const Device &device) {
  const std::string name = format("%zuxu%zu", Problem::inputs, 8 * sizeof(typename Problem::Item));
  add_transform<Problem>(suite, device, name, Layout::aligned);
  add_transform<Problem>(suite, device, name + "-misaligned", Layout::misaligned);
}

template <class T>
void add_mixes(Suite &suite, const Device &device) {
  add_mix<Mix<T, 1>>(suite, device);
  add_mix<Mix<T, 2>>(suite, device);
  add_mix<Mix<T, 3>>(suite, device);
}

}  // namespace

void add_transform_cells(Suite &suite, const Device &device) {
  for (const size_t n : sweep_counts) {
    add_transform<Saxpy>(suite, device, "saxpy", Layout::aligned, 4 * n);
    add_transform<Advance>(suite, device, "struct12", Layout::aligned, 4 * n);
  }
  add_transform<Saxpy>(suite, device, "saxpy-in-place", Layout::in_place);
  add_mixes<uint8_t>(suite, device);
  add_mixes<uint16_t>(suite, device);
  add_mixes<uint32_t>(suite, device);
  add_mixes<uint64_t>(suite, device);
}

}  // namespace bench::gpu
