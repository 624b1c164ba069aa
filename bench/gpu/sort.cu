// Sorts, checked bit for bit against CUB's. A cell's size is that of its keys.
#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/peers.cuh"
#include "gpu/scratch_meter.h"
#include "harness/text.h"
#include "problems/keys.h"
#include "problems/sorts.h"

namespace bench::gpu {
namespace {

constexpr size_t most_keys = size_t{1} << 28;
constexpr bool keys_only = false, with_values = true;

// Each byte is uniform, so counts of single bytes look random. But all except the lowest two are
// equal, so a plan that sorts by the top bytes first gains little from them.
template <class Key>
struct CorrelatedKeys {
  __device__ Key operator()(size_t i) const {
    const uint64_t bits = random_bits(i, 0);
    return static_cast<Key>((bits >> 56) * 0x0101010101010000 | (bits & 0xFFFF));
  }
};

// Uniform, but for 100 equal keys at the very top. No count or sample shows them, and the shortcut
// meets them last, so all its work is lost.
template <class Key>
struct MisleadingKeys {
  __device__ Key operator()(size_t i) const { return i < 100 ? ~Key{0} : UniformKeys<Key>{}(i); }
};

bool have_same_bits(const Device &device, const void *a, const void *b, size_t bytes) {
  const auto *x = static_cast<const uint32_t *>(a), *y = static_cast<const uint32_t *>(b);
  return all_indices(device, bytes / sizeof *x, [=] __device__(size_t i) { return x[i] == y[i]; });
}

// A value is its key's index, so the check also shows that a sort is stable.
template <class Key, bool has_values>
class SortData {
 public:
  template <class Keys>
  SortData(const Device &device, size_t n, Keys keys)
      : device_(device),
        keys_(device, n),
        sorted_keys_(device, n),
        cub_keys_(device, n, 0, Cache::warm),
        values_(value_array(device, n, Cache::cold)),
        sorted_values_(value_array(device, n, Cache::cold)),
        cub_values_(value_array(device, n, Cache::warm)) {
    keys_.generate(keys);
    values_.generate(SortedValues{});
    Race reference;
    Peers<0>::add(reference, device,
                  SortJob<Key, has_values>{keys_, cub_keys_, values_, cub_values_});
    reference.peers.front().call(0);
    device.sync();
  }

  size_t bytes() const { return keys_.bytes() + (has_values ? values_.bytes() : 0); }

  void spoil() const {
    sorted_keys_.spoil();
    sorted_values_.spoil();
  }

  bool is_sorted() const {
    return have_same_bits(device_, sorted_keys_.data(0), cub_keys_.data(0), cub_keys_.bytes()) &&
           (!has_values || have_same_bits(device_, sorted_values_.data(0), cub_values_.data(0),
                                          cub_values_.bytes()));
  }

  strake_sort_args args(size_t turn) const {
    strake_sort_args args = {};
    args.n = keys_.size();
    args.keys = array_view(keys_.data(turn));
    args.sorted_keys = array_view(sorted_keys_.data(turn));
    if (has_values) {
      args.values = array_view(values_.data(turn));
      args.sorted_values = array_view(sorted_values_.data(turn));
    }
    return args;
  }

  // Strake and CUB, out of place.
  Race race() const {
    Race race;
    race.reset = [this] { spoil(); };
    race.is_correct = [this] { return is_sorted(); };
    race.strake = [this](size_t turn) {
      const strake_sort_args call = args(turn);
      check(strake_sort(device_.policy(), &call));
    };
    add_cccl_peers(race, device_,
                   SortJob<Key, has_values>{keys_, sorted_keys_, values_, sorted_values_});
    return race;
  }

  // The largest sorts take milliseconds, and vary little.
  Timing timing() const {
    Timing timing = device_.device_timing();
    if (keys_.size() == most_keys) timing.rounds = 5;
    return timing;
  }

 private:
  static Array<uint32_t> value_array(const Device &device, size_t n, Cache cache) {
    return Array<uint32_t>(device, has_values ? n : 1, 0, has_values ? cache : Cache::warm);
  }

  const Device &device_;
  Array<Key> keys_, sorted_keys_, cub_keys_;
  Array<uint32_t> values_, sorted_values_, cub_values_;
};

// CUB has no sort in place, so it still goes from one array to the other.
Result measure_sort_in_place(const Device &device) {
  const SortData<uint32_t, keys_only> data(device, most_keys, UniformKeys<uint32_t>{});
  const strake_sort_args apart = data.args(0);
  strake_sort_args in_place = {};
  in_place.n = apart.n;
  in_place.keys = apart.sorted_keys;

  Race race = data.race();
  race.reset = race.before_timing = [&] {
    check_cuda(cudaMemcpyAsync(in_place.keys.data, apart.keys.data, data.bytes(),
                               cudaMemcpyDeviceToDevice, device.stream()));
  };
  race.strake = [&](size_t) { check(strake_sort(device.policy(), &in_place)); };
  return race.run(data.timing());
}

// The peers are given the indices ready made.
Result measure_argsort(const Device &device) {
  const SortData<uint32_t, with_values> data(device, most_keys, UniformKeys<uint32_t>{});
  Race race = data.race();
  race.add_rival("strake-pairs", race.strake);
  race.strake = [&](size_t turn) {
    strake_sort_args args = data.args(turn);
    args.values = strake_index();
    check(strake_sort(device.policy(), &args));
  };
  return race.run(data.timing());
}

template <bool has_values>
Result measure_sort_scratch(const Device &device) {
  const SortData<uint32_t, has_values> data(device, most_keys, UniformKeys<uint32_t>{});
  ScratchMeter meter(device);
  const strake_sort_args args = data.args(0);
  data.spoil();
  check(strake_sort(meter.policy(), &args));
  if (!data.is_sorted()) throw std::runtime_error("strake gave a wrong result");

  Result result;
  result.unit = Unit::bytes;
  result.strake = static_cast<double>(meter.peak());
  result.note =
      format("%.4f times the keys and values", result.strake / static_cast<double>(data.bytes()));
  return result;
}

template <template <class> class Keys, class Key, bool has_values = keys_only>
void add_sort(Suite &suite, const Device &device, const std::string &name, size_t n = most_keys) {
  suite.add("sort/" + name + "/" + size_name(n * sizeof(Key)), [=, &device] {
    const SortData<Key, has_values> data(device, n, Keys<Key>{});
    return data.race().run(data.timing());
  });
}

template <template <class> class Keys>
void add_unsigned_sorts(Suite &suite, const Device &device, const std::string &suffix) {
  add_sort<Keys, uint32_t>(suite, device, "u32" + suffix);
  add_sort<Keys, uint32_t, with_values>(suite, device, "u32-pairs" + suffix);
  add_sort<Keys, uint64_t>(suite, device, "u64" + suffix);
}

}  // namespace

void add_sort_cells(Suite &suite, const Device &device) {
  add_unsigned_sorts<UniformKeys>(suite, device, "");
  add_sort<UniformKeys, int32_t>(suite, device, "i32");
  add_sort<NormalKeys, float>(suite, device, "f32-normal");
  add_sort<NormalKeys, float, with_values>(suite, device, "f32-pairs-normal");
  add_sort<NormalKeys, double>(suite, device, "f64-normal");
  add_unsigned_sorts<FewValuedKeys>(suite, device, "-few");
  add_unsigned_sorts<ZipfKeys>(suite, device, "-zipf");
  add_unsigned_sorts<HashedZipfKeys>(suite, device, "-zipf-hashed");
  add_unsigned_sorts<CorrelatedKeys>(suite, device, "-correlated");
  add_unsigned_sorts<MisleadingKeys>(suite, device, "-misleading");
  add_sort<NarrowKeys, uint32_t>(suite, device, "u32-narrow");
  add_sort<AscendingKeys, uint32_t>(suite, device, "u32-sorted");
  add_unsigned_sorts<MortonKeys>(suite, device, "-morton");

  const auto add = [&](const std::string &name, Result (*measure)(const Device &)) {
    suite.add(name + "/" + size_name(most_keys * sizeof(uint32_t)),
              [=, &device] { return measure(device); });
  };
  add("sort/u32-in-place", measure_sort_in_place);
  add("sort/u32-argsort", measure_argsort);
  add("scratch/sort-u32", measure_sort_scratch<keys_only>);
  add("scratch/sort-u32-pairs", measure_sort_scratch<with_values>);

  for (size_t n = 1 << 8; n <= 1 << 24; n *= 2)
    add_sort<UniformKeys, uint32_t>(suite, device, "u32", n);
  for (size_t n = 1 << 8; n <= 1 << 24; n *= 2)
    add_sort<UniformKeys, uint32_t, with_values>(suite, device, "u32-pairs", n);
  for (size_t n = 1 << 8; n <= 1 << 24; n *= 16)
    add_sort<UniformKeys, uint64_t>(suite, device, "u64", n);
}

}  // namespace bench::gpu
