#include "gpu/array.cuh"
#include "gpu/cells.h"
#include "gpu/driver.h"
#include "gpu/peers.cuh"
#include "gpu/sweep.h"
#include "harness/text.h"
#include "problems/merges.h"

namespace bench::gpu {
namespace {

template <class Item>
void generate_keys(const Device &device, const Array<uint32_t> &keys, Item item, bool is_sorted) {
  const Array<uint32_t> once(device, keys.size(), 0, Cache::warm);
  once.generate(item);
  uint32_t *words = once.data(0);
  if (is_sorted) sort_words(device.policy(), words, keys.size());
  keys.generate_in_each_slot([=] __device__(size_t i) { return words[i]; });
  device.sync();
}

__device__ size_t count_below(const uint32_t *keys, size_t n, uint64_t key) {
  size_t low = 0;
  while (low < n) {
    const size_t middle = (low + n) / 2;
    if (keys[middle] < key)
      low = middle + 1;
    else
      n = middle;
  }
  return low;
}

__device__ size_t count_of(const uint32_t *keys, size_t n, uint64_t key) {
  return count_below(keys, n, key + 1) - count_below(keys, n, key);
}

__device__ bool is_kept_as_often_as_due(const MergeCall &call, uint32_t key) {
  const size_t a = count_of(call.a, call.a_n, key), b = count_of(call.b, call.b_n, key);
  const size_t pairs = a < b ? a : b;
  const size_t due[] = {a + b, a + b - pairs, pairs, a - pairs, a + b - 2 * pairs};
  return count_of(call.out, call.a_n + call.b_n, key) == due[call.keep];
}

// For place i of the inputs, and of the output, whose unused end is spoilt and so sorted too.
__device__ bool is_right(const MergeCall &call, size_t i) {
  const bool is_in_a = i < call.a_n;
  const uint32_t key = is_in_a ? call.a[i] : call.b[i - call.a_n];
  if (call.values) {
    const size_t place = is_in_a ? i + count_below(call.b, call.b_n, key)
                                 : i - call.a_n + count_below(call.a, call.a_n, key + 1);
    return call.out[place] == key && call.values[place] == i;
  }
  return (i == 0 || call.out[i - 1] <= call.out[i]) && is_kept_as_often_as_due(call, key) &&
         (call.out[i] == UINT32_MAX || is_kept_as_often_as_due(call, call.out[i]));
}

Result measure_merge(const Device &device, uint32_t keep, Blend blend, size_t bytes,
                     bool has_values) {
  const size_t n = bytes / sizeof(uint32_t), b_n = b_count(blend, n), a_n = n - b_n;
  const Array<uint32_t> a(device, a_n), b(device, b_n), out(device, n);
  const Array<uint32_t> in_values(device, has_values ? n : 1), values(device, has_values ? n : 1);
  const Array<uint64_t> count(device, 1, 0, Cache::warm);
  generate_keys(device, a, BlendedKeys{blend, n, 0}, true);
  generate_keys(device, b, BlendedKeys{blend, n, 1}, true);
  in_values.generate_in_each_slot([] __device__(size_t i) { return static_cast<uint32_t>(i); });
  const auto call_of = [&](size_t turn) {
    return MergeCall{keep,
                     a_n,
                     b_n,
                     a.data(turn),
                     b.data(turn),
                     out.data(turn),
                     in_values.data(turn),
                     in_values.data(turn) + (has_values ? a_n : 0),
                     has_values ? values.data(turn) : nullptr};
  };
  const MergeCall checked = call_of(0);
  const auto is_right_at = [=] __device__(size_t i) { return is_right(checked, i); };

  Race race;
  race.bytes_moved = checked.bytes_moved(device.policy());
  race.reset = [&] { out.spoil(), values.spoil(); };
  race.is_correct = [&] { return all_indices(device, n, is_right_at); };
  race.strake = [&](size_t turn) { call_of(turn).run(device.policy(), array_view(count.data(0))); };
  race.limit = copy_limit(device, out.buffer(), a.buffer(), a.bytes());
  add_cccl_peers(race, device, MergeJob{call_of});
  return race.run(device.device_timing());
}

Result measure_search(const Device &device, Needles kind, size_t sorted_bytes, size_t bytes) {
  const size_t n = bytes / sizeof(uint32_t), sorted_n = sorted_bytes / sizeof(uint32_t);
  const Array<uint32_t> needles(device, n), sorted(device, sorted_n), lower(device, n);
  generate_keys(device, sorted, SoughtKeys{Needles::random, key_range(kind, n), 0}, true);
  generate_keys(device, needles, SoughtKeys{kind, key_range(kind, n), 1}, kind == Needles::sorted);
  const auto call_of = [&](size_t turn) {
    return SearchCall{kind, n, sorted_n, needles.data(turn), sorted.data(turn), lower.data(turn)};
  };
  const SearchCall checked = call_of(0);
  const auto is_right_at = [=] __device__(size_t i) { return checked.is_right(i); };

  Race race;
  race.bytes_moved = sorted_bytes + (kind == Needles::indices ? 1 : 2) * bytes;
  race.reset = [&] { lower.spoil(); };
  race.is_correct = [&] { return all_indices(device, n, is_right_at); };
  race.strake = [&](size_t turn) { call_of(turn).run(device.policy()); };
  add_cccl_peers(race, device, SearchJob{call_of});
  return race.run(device.device_timing());
}

}  // namespace

void add_merge_cells(Suite &suite, const Device &device) {
  const auto add = [&](uint32_t keep, Blend blend, size_t bytes, bool has_values = false,
                       Set set = Set::standard) {
    suite.add(
        keep_name(keep) + (has_values ? "/pairs-" : "/u32-") + blend_name(blend) + "/" +
            size_name(bytes),
        [=, &device] { return measure_merge(device, keep, blend, bytes, has_values); }, set);
  };
  for (const size_t bytes : {256 * KiB, 4 * MiB, 64 * MiB, GiB})
    for (const uint32_t keep : {STRAKE_MERGE_ALL, STRAKE_UNION}) add(keep, Blend::uniform, bytes);
  for (const size_t bytes : {4 * MiB, 256 * MiB})
    add(STRAKE_MERGE_ALL, Blend::uniform, bytes, true);
  for (const Blend blend : {Blend::lopsided, Blend::clumps, Blend::few})
    for (const uint32_t keep : {STRAKE_MERGE_ALL, STRAKE_INTERSECTION}) add(keep, blend, 256 * MiB);
  for (const uint32_t keep : {STRAKE_INTERSECTION, STRAKE_DIFFERENCE, STRAKE_SYMMETRIC_DIFFERENCE})
    add(keep, Blend::uniform, 256 * MiB);
  for (const size_t n : sweep_counts)
    for (const uint32_t keep : {STRAKE_MERGE_ALL, STRAKE_UNION})
      add(keep, Blend::uniform, 4 * n, false, Set::full);
}

void add_search_cells(Suite &suite, const Device &device) {
  const auto add = [&](Needles kind, size_t sorted_bytes, size_t bytes, Set set = Set::standard) {
    suite.add(
        "search/" + needles_name(kind) + "-in-" + size_name(sorted_bytes) + "/" + size_name(bytes),
        [=, &device] { return measure_search(device, kind, sorted_bytes, bytes); }, set);
  };
  for (const size_t sorted_bytes : {16 * KiB, 4 * MiB, 256 * MiB})
    add(Needles::random, sorted_bytes, 64 * MiB);
  for (const size_t bytes : {256 * KiB, 4 * MiB}) add(Needles::random, 4 * MiB, bytes);
  add(Needles::skewed, 256 * MiB, 64 * MiB);
  for (const size_t bytes : {256 * KiB, 4 * MiB, 16 * MiB, 256 * MiB})
    add(Needles::sorted, bytes, bytes);
  add(Needles::sorted, 16 * MiB, 256 * MiB);
  add(Needles::sorted, 256 * MiB, 16 * MiB);
  add(Needles::indices, 64 * MiB, 4 * MiB);
  add(Needles::indices, 256 * MiB, 64 * MiB);
  for (const size_t n : sweep_counts)
    for (const Needles kind : {Needles::random, Needles::sorted})
      add(kind, 4 * MiB, 4 * n, Set::full);
}

}  // namespace bench::gpu
