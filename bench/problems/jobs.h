// Three whole jobs, as in examples/. Each names its inputs, its outputs and room for its steps, and
// leaves its inputs as they were. gpu/peers/jobs.cu has their twins in Thrust.
#pragma once

#include <algorithm>

#include "harness/library.h"
#include "problems/random.h"

namespace bench {

struct PairViews {
  strake_view keys, values;
};

// It needs no `bits`, since it finds for itself which bytes of the keys vary.
inline void sort_pairs(strake_policy *policy, size_t n, PairViews in, PairViews out) {
  strake_sort_args sort = {};
  sort.n = n;
  sort.keys = in.keys;
  sort.values = in.values;
  sort.sorted_keys = out.keys;
  sort.sorted_values = out.values;
  check(strake_sort(policy, &sort));
}

inline void sort_and_sum(strake_policy *policy, size_t n, PairViews in, PairViews out,
                         uint32_t *count) {
  sort_pairs(policy, n, in, out);
  strake_reduce_by_key_args sum = {};
  sum.n = n;
  sum.keys[0] = sum.out_keys[0] = out.keys;
  sum.in[0] = sum.out = out.values;
  sum.count = array_view(count);
  check(strake_reduce_by_key(policy, &sum));
}

// Sums a square matrix's triplets into CSR, with each row's columns in order.
struct CsrAssembly {
  size_t n, order;
  uint32_t column_bits;
  const uint32_t *rows, *columns;
  const float *values;
  uint32_t *offsets, *out_columns;
  float *out_values;
  uint64_t *keys, *spare_keys;  // n of each, and more than `order`
  float *spare_values;
  uint32_t *count;

  void run_with_strake(strake_policy *policy) const {
    static const char source[] = STRAKE_SOURCE(
        uint64_t pack(uint64_t row, uint32_t column, uint32_t bits) {
          return row << bits | column;
        } uint64_t first_key(uint64_t row, uint32_t bits) {
          return row << bits;
        } uint32_t column_of(uint64_t key, uint32_t bits) { return key & ((1ULL << bits) - 1); });
    const strake_view bits = strake_value(STRAKE_U32, &column_bits);
    const strake_view unsorted = array_view(spare_keys), sorted = array_view(keys);
    const auto apply = [&](const char *fn, size_t items, std::initializer_list<strake_view> in,
                           strake_view out, strake_view limit = {}) {
      strake_transform_args args = {};
      args.n = items;
      args.source = source;
      args.fn = fn;
      std::copy(in.begin(), in.end(), args.in);
      args.out[0] = out;
      args.limit = limit;
      check(strake_transform(policy, &args));
    };

    apply("pack", n, {array_view(rows), array_view(columns), bits}, unsorted);
    sort_and_sum(policy, n, {unsorted, array_view(values)}, {sorted, array_view(out_values)},
                 count);
    apply("column_of", n, {sorted, bits}, array_view(out_columns), array_view(count));
    apply("first_key", order + 1, {strake_index(), bits}, unsorted);
    strake_search_args search = {};
    search.n = order + 1;
    search.needles = unsorted;
    search.sorted_n = n;
    search.sorted = sorted;
    search.sorted_limit = array_view(count);
    search.lower = array_view(offsets);
    check(strake_search(policy, &search));
  }
};

struct alignas(16) Particle {
  static constexpr const char *type_name = "particle";
  float x, y, z;
  uint32_t id;

  HOST_DEVICE uint32_t cell(uint32_t side) const {
    return (uint32_t(z) * side + uint32_t(y)) * side + uint32_t(x);
  }
};

// Orders particles by their cell in a cube, and finds where each cell starts.
struct CellList {
  size_t n;
  uint32_t side;
  const Particle *particles;
  Particle *sorted;
  uint32_t *starts;
  uint32_t *cells, *spare;  // n of each

  HOST_DEVICE size_t cell_count() const { return size_t{side} * side * side; }

  void run_with_strake(strake_policy *policy) const {
    strake_transform_args place = {};
    place.n = n;
    place.source = STRAKE_SOURCE(
        typedef struct {
          _Alignas(16) float x;
          float y, z;
          uint32_t id;
        } particle;
        uint32_t cell(particle p, uint32_t side) {
          return ((uint32_t)p.z * side + (uint32_t)p.y) * side + (uint32_t)p.x;
        });
    place.fn = "cell";
    place.in[0] = array_view(particles);
    place.in[1] = strake_value(STRAKE_U32, &side);
    place.out[0] = array_view(spare);
    check(strake_transform(policy, &place));

    sort_pairs(policy, n, {place.out[0], place.in[0]}, {array_view(cells), array_view(sorted)});
    strake_search_args search = {};
    search.n = cell_count() + 1;
    search.needles = strake_index();
    search.sorted_n = n;
    search.sorted = array_view(cells);
    search.lower = array_view(starts);
    check(strake_search(policy, &search));
  }
};

// The k ids with the greatest total amounts. Of equal totals, the lesser id comes first.
struct GroupBy {
  size_t n, k;
  const uint32_t *ids, *amounts;
  uint32_t *top_ids, *top_totals;
  uint32_t *groups, *totals, *spare_ids, *spare_amounts;  // n of each
  uint32_t *count;

  void run_with_strake(strake_policy *policy) const {
    sort_and_sum(policy, n, {array_view(ids), array_view(amounts)},
                 {array_view(groups), array_view(totals)}, count);
    strake_top_k_args top = {};
    top.n = n;
    top.k = k;
    top.limit = array_view(count);
    top.keys = array_view(totals);
    top.values = array_view(groups);
    top.top_keys = array_view(top_totals);
    top.top_values = array_view(top_ids);
    check(strake_top_k(policy, &top));
  }
};

}  // namespace bench
