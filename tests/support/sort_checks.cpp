#include "support/sort_checks.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace strake_test {
namespace {

// A NaN goes before or after all numbers, and among its like by its bits.
std::pair<int, Number> place_of(const Items &keys, size_t i, const SortForm &form) {
  if (form.less_mask)
    return {0, (keys.at(i)[0] | keys.at(i)[keys.item_size() - 1] << 8) & form.less_mask};
  uint64_t bits = 0;
  std::memcpy(&bits, keys.at(i), keys.item_size());
  if (form.bits) return {0, bits << (64 - form.low_bit - form.bits) >> (64 - form.bits)};
  const Number value = keys.get(i);
  if (!std::isnan(value)) return {0, value};
  if (form.nans_greatest) return {1, 0};
  const int side = bits >> (8 * keys.item_size() - 1) ? -1 : 1;
  return {side, side * Number(bits)};
}

// Items that lie `step` apart, with poison between them.
class Spread {
 public:
  Spread(Target target, const Items &items, int64_t step, size_t offset)
      : step_(step),
        last_(items.count() ? items.count() - 1 : 0),
        buffer_(target, spread(items), offset * strake_type_align(items.type())) {}

  strake_view view() const { return step_ == 1 ? buffer_.view() : buffer_.every(step_, place(0)); }
  AssertionResult holds(const Items &items) const { return holds_bits(buffer_, spread(items)); }

 private:
  size_t place(size_t i) const { return (step_ < 0 ? last_ - i : i) * size_t(std::abs(step_)); }

  Items spread(const Items &items) const {
    Items all = poison(items.type(), items.count() * size_t(std::abs(step_)));
    for (size_t i = 0; i < items.count(); i++)
      std::memcpy(all.at(place(i)), items.at(i), items.item_size());
    return all;
  }

  int64_t step_;
  size_t last_;
  Buffer buffer_;
};

// An array to sort, and another to sort it into.
class Column {
 public:
  Column(Target target, const Items &items, bool in_place, size_t offset, const int64_t *steps)
      : items_(items),
        in_place_(in_place),
        given_(target, items, steps[0], offset),
        sorted_(target, poison(items.type(), in_place ? 0 : items.count()), steps[2], 2 * offset) {}

  strake_view given() const { return given_.view(); }
  strake_view sorted() const { return in_place_ ? strake_view{} : sorted_.view(); }

  // From item `first` on. All else must be as it was.
  AssertionResult is_in(const Order &order, size_t first) const {
    Items expected = in_place_ ? items_ : poison(items_.type(), items_.count());
    for (size_t i = 0; i < order.size(); i++)
      std::memcpy(expected.at(first + i), items_.at(order[i]), items_.item_size());
    if (in_place_) return given_.holds(expected);
    const AssertionResult result = sorted_.holds(expected);
    return result ? given_.holds(items_) << " in the input" : result;
  }

 private:
  Items items_;
  bool in_place_;
  Spread given_;
  Spread sorted_;
};

// Where each row or segment starts, and where the last ends.
Order starts_of(const SortForm &form, size_t n) {
  if (!form.offsets.empty()) return form.offsets;
  n = std::min(n, form.limit.value_or(n));
  Order starts = {0};
  do starts.push_back(std::min(n, starts.back() + (form.row_length ? form.row_length : n)));
  while (starts.back() < n);
  return starts;
}

std::string less_source(strake_type blob) {
  return "typedef struct { _Alignas(" + std::to_string(strake_type_align(blob)) +
         ") uint8_t byte[" + std::to_string(strake_type_size(blob)) + R"(]; } blob;
      uint32_t code(blob x) { return x.byte[0] | x.byte[sizeof x - 1] << 8; }
      bool less(blob a, blob b, uint32_t mask) { return (code(a) & mask) < (code(b) & mask); })";
}

using Places = std::vector<std::pair<int, Number>>;

void sort_by_places(const Places &places, bool descending, Order::iterator first,
                    Order::iterator end) {
  std::stable_sort(first, end, [&](size_t a, size_t b) {
    return descending ? places[b] < places[a] : places[a] < places[b];
  });
}

// The items of all the segments, each sorted alone.
Order order_in_segments(const Items &keys, const SortForm &form, const Order &starts) {
  Places places(keys.count());
  for (size_t i = 0; i < keys.count(); i++) places[i] = place_of(keys, i, form);
  Order order = first_numbers(starts.back());
  for (size_t s = 0; s + 1 < starts.size(); s++)
    sort_by_places(places, form.descending, order.begin() + ptrdiff_t(starts[s]),
                   order.begin() + ptrdiff_t(starts[s + 1]));
  return {order.begin() + ptrdiff_t(starts[0]), order.end()};
}

Items values_of(const SortForm &form, size_t n, const Order &starts) {
  if (form.index_type)
    return tabulate(form.index_type, n, [&](size_t i) {
      const auto next = std::upper_bound(starts.begin(), starts.end(), i);
      return form.has_positions && next != starts.begin() ? i - next[-1] : i;
    });
  return form.value_size ? random_bits(blob_type(form.value_size), n, 3) : poison(STRAKE_U8, 0);
}

AssertionResult describe(AssertionResult result, const Items &keys, const SortForm &form) {
  result << "; " << keys.count() << " " << strake_type_name(keys.type()) << " keys"
         << (form.discards_keys   ? " discarded, "
             : form.keys_in_place ? " in place, "
                                  : ", ");
  if (form.index_type)
    result << strake_type_name(form.index_type) << " indices";
  else
    result << form.value_size << "-byte values" << (form.values_in_place ? " in place" : "");
  return result << (form.descending ? ", descending" : "")
                << (form.nans_greatest ? ", NaNs greatest" : "") << ", offset " << form.offset
                << ", " << form.bits << " bits from " << form.low_bit << ", steps "
                << ::testing::PrintToString(form.steps) << ", limit "
                << form.limit.value_or(keys.count()) << ", rows of " << form.row_length << ", "
                << form.offsets.size() << " offsets" << (form.has_positions ? ", positions" : "");
}

}  // namespace

strake_sort_args sort_args(size_t n, strake_view keys, strake_view values, strake_view sorted_keys,
                           strake_view sorted_values, bool descending) {
  strake_sort_args args = {};
  args.n = n;
  args.keys = keys;
  args.values = values;
  args.sorted_keys = sorted_keys;
  args.sorted_values = sorted_values;
  args.descending = descending;
  return args;
}

Items repeated_keys(strake_type type, size_t n, size_t distinct, uint64_t seed) {
  Random random(~seed);
  Order picks(n);
  for (size_t &pick : picks) pick = random.below(distinct);
  return gathered(random_bits(type, distinct, seed), picks, poison(type, n));
}

Items special_reals(strake_type type, size_t n) {
  const size_t size = strake_type_size(type);
  const auto bits_of = [&](Number value) {
    uint64_t bits = 0;
    std::memcpy(&bits, numbers(type, {value}).at(0), size);
    return bits;
  };
  const uint64_t sign = bits_of(-0.0);
  const uint64_t infinity = bits_of(kInfinity);
  const uint64_t magnitudes[] = {
      0, 1, bits_of(1), infinity - 1, infinity, infinity + 1, infinity + 2, sign - 2, sign - 1};
  Random random(1);
  Items keys(type, n);
  for (size_t i = 0; i < n; i++) {
    const uint64_t magnitude = magnitudes[random.below(std::size(magnitudes))];
    const uint64_t bits = random.coin() ? sign | magnitude : magnitude;
    std::memcpy(keys.at(i), &bits, size);
  }
  return keys;
}

Order offsets_of(const Order &lengths, size_t first) {
  Order offsets = {first};
  for (const size_t length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

void sort_order(const Items &keys, const SortForm &form, Order &order) {
  Places places(keys.count());
  for (const size_t i : order) places[i] = place_of(keys, i, form);
  sort_by_places(places, form.descending, order.begin(), order.end());
}

Order first_numbers(size_t n) {
  Order order(n);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

AssertionResult holds_bits(const Buffer &buffer, const Items &items) {
  return buffer.holds({blob_type(items.item_size()), items.count(), items.at(0)});
}

AssertionResult sorts(Target target, const Items &keys, const SortForm &form) {
  const size_t n = keys.count();
  const bool has_values = form.value_size || form.index_type;
  const Order starts = starts_of(form, n);
  const Column key_column(target, keys, form.keys_in_place, form.offset, form.steps);
  const Column value_column(target, values_of(form, n, starts),
                            form.values_in_place && !form.index_type, form.offset, form.steps + 1);
  const Buffer limit(target, numbers(STRAKE_I64, {Number(form.limit.value_or(n))}));
  strake_sort_args args = sort_args(n, key_column.given());
  args.sorted_keys = form.discards_keys ? strake_discard() : key_column.sorted();
  if (has_values) {
    args.values = form.index_type ? strake_index() : value_column.given();
    if (form.has_positions) args.values = strake_position();
    args.sorted_values = value_column.sorted();
  }
  args.descending = form.descending;
  args.nans_greatest = form.nans_greatest;
  args.low_bit = form.low_bit;
  args.bits = form.bits;
  if (form.limit) args.limit = limit.view();
  args.row_length = form.row_length;
  const Spread offsets(
      target,
      tabulate(form.offset_type, form.offsets.size(),
               [&](size_t s) { return int64_t(form.offsets[s]) + form.offset_base; }),
      form.offset_step, 0);
  if (!form.offsets.empty()) {
    args.offsets = offsets.view();
    args.segments = form.offsets.size() - 1;
    args.offset_base = form.offset_base;
  }
  const std::string source = less_source(keys.type());
  if (form.less_mask) {
    args.source = source.c_str();
    args.less = "less";
    args.context[0] = strake_value(STRAKE_U32, &form.less_mask);
  }

  const Order order = order_in_segments(keys, form, starts);
  AssertionResult result = succeeds(strake_sort(target.policy, &args));
  if (result)
    result = key_column.is_in(form.discards_keys ? Order() : order, starts[0]) << " of the keys";
  if (result && has_values) result = value_column.is_in(order, starts[0]) << " of the values";
  return result ? result : describe(result, keys, form);
}

}  // namespace strake_test
