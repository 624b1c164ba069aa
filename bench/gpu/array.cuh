#pragma once

#include "gpu/loops.cuh"

namespace bench::gpu {

constexpr uint8_t spoilt_byte = 0xFF;  // NaN, in a float

// Offsets in items that leave no two arrays aligned alike, as far as the item size allows.
constexpr size_t misaligned_input(size_t index) { return index + 1; }
constexpr size_t misaligned_output = 6;

// `n` items in each slot of a buffer, `offset` items after an aligned address.
template <class T>
class Array {
 public:
  Array(const Device &device, size_t n, size_t offset = 0, Cache cache = Cache::cold)
      : device_(device),
        n_(n),
        offset_(offset),
        buffer_(slot_items(offset + n) * sizeof(T), cache) {}

  T *data(size_t turn) const { return reinterpret_cast<T *>(buffer_.slot(turn)) + offset_; }
  size_t size() const { return n_; }
  size_t bytes() const { return n_ * sizeof(T); }
  const Buffer &buffer() const { return buffer_; }

  // Runs on through the later slots, which also pushes the early ones out of L2.
  template <class Item>
  void generate(Item item) const {
    T *items = data(0);
    for_each_index(device_, buffer_.bytes() / sizeof(T) - offset_,
                   [=] __device__(size_t i) { items[i] = item(i); });
  }

  // For a call whose time depends on its items.
  template <class Item>
  void generate_in_each_slot(Item item) const {
    T *items = data(0);
    const size_t n = n_, period = slot_items(offset_ + n_);
    for_each_index(device_, buffer_.bytes() / sizeof(T) - offset_, [=] __device__(size_t i) {
      if (i % period < n) items[i] = item(i % period);
    });
  }

  // This and spoil() concern turn 0, the checked one.
  template <class Item>
  bool holds(Item item) const {
    const T *items = data(0);
    return all_indices(device_, n_, [=] __device__(size_t i) { return items[i] == item(i); });
  }

  void spoil() const {
    check_cuda(cudaMemsetAsync(data(0), spoilt_byte, bytes(), device_.stream()));
  }

 private:
  static size_t slot_items(size_t n) {
    constexpr size_t granule = 64 * KiB;
    return (n + granule - 1) / granule * granule;
  }

  const Device &device_;
  size_t n_;
  size_t offset_;
  Buffer buffer_;
};

}  // namespace bench::gpu
