#pragma once

#include <cstdlib>
#include <memory>

#include "cpu/memory.h"

namespace bench::cpu {

template <class T>
class Array {
 public:
  explicit Array(size_t n) : n_(n), items_(static_cast<T *>(allocate_pages(n * sizeof(T)))) {}

  T *data() const { return items_.get(); }
  size_t bytes() const { return n_ * sizeof(T); }

  template <class Item>
  void generate(Item item) {
    T *items = data();
#pragma omp parallel for
    for (size_t i = 0; i < n_; i++) items[i] = item(i);
  }

  template <class Item>
  bool holds(Item item) const {
    const T *items = data();
    size_t matches = 0;
#pragma omp parallel for reduction(+ : matches)
    for (size_t i = 0; i < n_; i++) matches += items[i] == item(i);
    return matches == n_;
  }

  // As floats, these bytes are NaN.
  void spoil() { threaded_memset(data(), 0xFF, bytes()); }

 private:
  struct Freer {
    void operator()(T *items) const { std::free(items); }
  };

  size_t n_;
  std::unique_ptr<T, Freer> items_;
};

}  // namespace bench::cpu
