// Transforms in segments.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "harness/text.h"
#include "problems/expansions.h"

namespace bench::gpu {
namespace {

// Item i of each slot is from[i], or else from_end - from[i + 1].
struct InEverySlot {
  const uint32_t *from;
  size_t count, pitch;
  uint32_t from_end;
  __device__ uint32_t operator()(size_t i) const {
    const size_t j = pitch ? i % pitch : i;
    return j >= count ? 0 : from_end ? from_end - from[j + 1] : from[j];
  }
};

struct ExpansionData {
  Array<uint32_t> offsets, values, in, out;

  ExpansionData(const Device &device, const std::vector<uint32_t> &bounds)
      : offsets(device, bounds.size()),
        values(device, bounds.size() - 1),
        in(device, bounds.back()),
        out(device, bounds.back()) {
    const Array<uint32_t> copy(device, bounds.size(), 0, Cache::warm);
    check_cuda(cudaMemcpyAsync(copy.data(0), bounds.data(), copy.bytes(), cudaMemcpyHostToDevice,
                               device.stream()));
    for (const Array<uint32_t> *array : {&offsets, &values})
      array->generate(InEverySlot{copy.data(0), array->size(),
                                  static_cast<size_t>(array->data(1) - array->data(0)),
                                  array == &values ? bounds.back() : 0});
    in.generate(RandomItems<uint32_t>{0});
    device.sync();
  }

  ExpansionCall call(size_t turn) const {
    return {in.size(),         values.size(), offsets.data(turn),
            values.data(turn), in.data(turn), out.data(turn)};
  }
};

template <Expansion form>
Race expansion_race(const Device &device, const ExpansionData &data) {
  Race race;
  race.bytes_moved = data.call(0).bytes_moved(form);
  race.reset = [&] { data.out.spoil(); };
  race.is_correct = [&] { return data.out.holds(ExpandedItems<form>{data.call(0)}); };
  race.strake = [&](size_t turn) { data.call(turn).run(device.policy(), form); };
  race.limit = copy_limit(device, data.out.buffer(), data.in.buffer(), data.in.bytes());
  add_cccl_peers(race, device, ExpansionJob<form>{[&](size_t turn) { return data.call(turn); }});
  return race;
}

template <Expansion form>
void add_expansion(Suite &suite, const Device &device, const std::string &name, Lengths lengths,
                   size_t bytes, Set set = Set::standard) {
  const auto measure = [=, &device] {
    const ExpansionData data(device, offsets_of(lengths, bytes / sizeof(uint32_t)));
    return expansion_race<form>(device, data).run(device.device_timing());
  };
  suite.add("transform_segments/" + name + "/" + size_name(bytes), measure, set);
}

}  // namespace

void add_expansion_cells(Suite &suite, const Device &device) {
  for (size_t bytes = 4 * KiB; bytes <= GiB; bytes *= 4)
    add_expansion<Expansion::add>(
        suite, device, "add", Lengths::power_law, bytes,
        bytes == 4 * KiB || bytes == 4 * MiB || bytes == GiB ? Set::standard : Set::full);
  add_expansion<Expansion::add>(suite, device, "add-one-huge", Lengths::one_huge, GiB);
  add_expansion<Expansion::add>(suite, device, "add-many-empty", Lengths::many_empty, GiB);
  add_expansion<Expansion::expand>(suite, device, "expand", Lengths::power_law, GiB);
  add_expansion<Expansion::coo>(suite, device, "coo", Lengths::power_law, GiB);
  add_expansion<Expansion::frontier>(suite, device, "frontier", Lengths::power_law, GiB);
}

}  // namespace bench::gpu
