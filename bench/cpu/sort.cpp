#include <cstring>

#include "cpu/array.h"
#include "cpu/cells.h"
#include "cpu/sort_peers.h"
#include "cpu/timing.h"
#include "harness/text.h"
#include "problems/keys.h"
#include "problems/sorts.h"

namespace bench::cpu {
namespace {

constexpr size_t small_sort = 1'000'000, large_sort = 100'000'000;

// Copies of one input, each to be sorted in place, so that short calls can follow each other with
// no other pool's work between them. A value is its key's place in the input.
template <class Key, bool has_values>
class Copies {
 public:
  template <class Keys>
  Copies(size_t n, size_t copies, Keys keys)
      : n_(n),
        copies_(copies),
        given_(n),
        keys_(n * copies),
        values_(has_values ? n * copies : 1),
        records_(has_values ? n * copies : 1) {
    given_.generate(keys);
    const Key *given = given_.data();
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
      sum += hash({has_values ? static_cast<uint32_t>(i) : 0, given[i]});
    checksum_ = sum;
    restore_arrays();
    if (has_values) restore_records();
  }

  void restore() {
    used_records_ ? restore_records() : restore_arrays();
    next_ = 0;
  }

  template <class Sort>
  void sort_arrays(const Sort &sort, bool is_stable) {
    used_records_ = false;
    is_stable_ = is_stable;
    sort(keys_.data() + next_, has_values ? values_.data() + next_ : nullptr, n_);
    next_ += n_;
  }

  template <class Sort>
  void sort_records(const Sort &sort) {
    used_records_ = true;
    is_stable_ = false;
    sort(records_.data() + next_, n_);
    next_ += n_;
  }

  // Whether the first copy ascends, and holds the items that were given.
  bool is_sorted() const {
    uint64_t sum = hash(item(0));
    size_t faults = 0;
#pragma omp parallel for reduction(+ : sum, faults)
    for (size_t i = 1; i < n_; i++) {
      const Record<Key> before = item(i - 1), next = item(i);
      sum += hash(next);
      faults += next.key < before.key ||
                (is_stable_ && next.key == before.key && next.value < before.value);
    }
    return faults == 0 && sum == checksum_;
  }

 private:
  static uint64_t hash(Record<Key> item) {
    const Key key = item.key;
    uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof key);
    return random_bits(random_bits(bits, 0) + item.value, 0);
  }

  Record<Key> item(size_t i) const {
    if (used_records_) return records_.data()[i];
    return {has_values ? values_.data()[i] : 0, keys_.data()[i]};
  }

  template <class Store>
  void for_each_item(Store store) const {
    const Key *given = given_.data();
    const size_t n = n_;
    for (size_t first = 0; first < n * copies_; first += n) {
#pragma omp parallel for
      for (size_t i = 0; i < n; i++) store(first + i, given[i], static_cast<uint32_t>(i));
    }
  }

  void restore_arrays() {
    for_each_item(
        [keys = keys_.data(), values = values_.data()](size_t i, Key key, uint32_t value) {
          keys[i] = key;
          if (has_values) values[i] = value;
        });
  }

  void restore_records() {
    for_each_item([records = records_.data()](size_t i, Key key, uint32_t value) {
      records[i] = {value, key};
    });
  }

  size_t n_, copies_, next_ = 0;
  Array<Key> given_, keys_;
  Array<uint32_t> values_;
  Array<Record<Key>> records_;
  uint64_t checksum_ = 0;
  bool used_records_ = false, is_stable_ = false;  // of the last sort
};

template <class Key, bool has_values, class Keys>
Result measure(strake_policy *policy, size_t n) {
  const size_t calls = n == small_sort ? 8 : 1;
  Copies<Key, has_values> copies(n, calls, Keys{});
  Race race;
  race.reset = race.before_timing = [&] { copies.restore(); };
  race.is_correct = [&] { return copies.is_sorted(); };
  const auto strake = [=](Key *keys, uint32_t *values, size_t count) {
    sort_with_strake(policy, count, keys, keys, values, values);
  };
  race.strake = [&](size_t) { copies.sort_arrays(strake, true); };
  for (const SortPeer<Key> &peer : sort_peers<Key, has_values>()) {
    if (peer.is_slow && n == large_sort) continue;
    race.add_peer(peer.name, [&copies, peer](size_t) {
      if (peer.sort_arrays) return copies.sort_arrays(peer.sort_arrays, false);
      copies.sort_records(peer.sort_records);
    });
    if (peer.is_parallel) race.rivals.push_back(peer.name);
  }
  return race.run(timing_of_at_most(calls));
}

template <class Key, bool has_values, template <class> class Keys>
void add(Suite &suite, strake_policy *policy, const std::string &name, Set set = Set::full) {
  for (const size_t n : {small_sort, large_sort})
    suite.add(
        "sort/" + name + "/" + count_name(n),
        [=] { return measure<Key, has_values, Keys<Key>>(policy, n); },
        n == small_sort ? set : Set::full);
}

template <class Key, bool has_values>
void add_type(Suite &suite, strake_policy *policy, const std::string &type) {
  constexpr bool is_real = std::is_floating_point_v<Key>;
  add<Key, has_values, UniformKeys>(suite, policy, type + "-uniform", Set::standard);
  add<Key, has_values, NormalKeys>(suite, policy, type + "-normal",
                                   is_real ? Set::standard : Set::full);
  add<Key, has_values, ZipfKeys>(suite, policy, type + "-zipf");
  add<Key, has_values, FewValuedKeys>(suite, policy, type + "-few");
  add<Key, has_values, NarrowKeys>(suite, policy, type + "-narrow");
  add<Key, has_values, AscendingKeys>(suite, policy, type + "-sorted");
  if constexpr (!is_real) add<Key, has_values, MortonKeys>(suite, policy, type + "-morton");
}

}  // namespace

void add_sort_cells(Suite &suite, strake_policy *policy) {
  add_type<uint32_t, false>(suite, policy, "u32");
  add_type<uint64_t, false>(suite, policy, "u64");
  add_type<float, false>(suite, policy, "f32");
  add_type<double, false>(suite, policy, "f64");
  add_type<uint32_t, true>(suite, policy, "u32-pairs");
  add_type<uint64_t, true>(suite, policy, "u64-pairs");
}

}  // namespace bench::cpu
