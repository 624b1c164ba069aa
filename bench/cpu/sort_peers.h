// The sorts that the build found. Each sorts in place, and only Thrust's is stable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench::cpu {

// For the peers that cannot keep values apart from keys. It is VQSort's layout for a 4-byte key.
#pragma pack(push, 4)
template <class Key>
struct Record {
  uint32_t value;
  Key key;
};
#pragma pack(pop)

// It has one of the two functions.
template <class Key>
struct SortPeer {
  std::string name;
  bool is_parallel;
  bool is_slow;  // it takes seconds over 1e8 keys
  std::function<void(Key *keys, uint32_t *values, size_t n)> sort_arrays;  // values may be null
  std::function<void(Record<Key> *records, size_t n)> sort_records;
};

// For unsigned and real keys of 4 and 8 bytes. Only unsigned ones may have values.
template <class Key, bool has_values>
std::vector<SortPeer<Key>> sort_peers();

}  // namespace bench::cpu
