#include "support/reorder_checks.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace strake_test {
namespace {

using Order = std::vector<size_t>;

size_t blob_align(size_t size) { return std::gcd(size, size_t{8}); }

std::string odd_source(strake_type type) {
  if (is_integer(type)) return "bool odd(uint64_t x) { return x & 1; }";
  const size_t align = strake_type_align(type);
  return "typedef struct { uint" + std::to_string(8 * align) + "_t w[" +
         std::to_string(strake_type_size(type) / align) +
         "]; } blob; bool odd(blob x) { return x.w[0] & 1; }";
}

bool keeps(const CopyIfCase &test, size_t i, Random &random) {
  switch (test.keep) {
    case Keep::kNone: return false;
    case Keep::kAll: return true;
    case Keep::kHalf: return random.coin();
    case Keep::kFew: return random.below(3000) == 0;
    case Keep::kLongRuns: return i * 5 / test.n % 2 == 1;
    default: return i == test.n - 1;
  }
}

// `onto`, with its first items replaced by those of `from` in `order`.
Items gathered(const Items &from, const Order &order, Items onto) {
  for (size_t i = 0; i < order.size(); i++)
    std::memcpy(onto.at(i), from.at(order[i]), from.item_size());
  return onto;
}

AssertionResult copies_once(Target target, strake_type type, const CopyIfCase &test,
                            uint64_t seed) {
  Items input = random_bits(type, test.n, seed);
  Order kept;
  Random random(~seed);
  for (size_t i = 0; i < test.n; i++) {
    const bool keep = keeps(test, i, random);
    *input.at(i) = (*input.at(i) & ~1) | keep;
    if (keep) kept.push_back(i);
  }
  const Items count = numbers(STRAKE_U64, {Number(kept.size())});
  const size_t room = test.capacity ? std::min(test.capacity, test.n) : test.n;
  kept.resize(std::min(kept.size(), room));

  const size_t align = strake_type_align(type);
  const Buffer in(target, input, test.in_offset * align);
  const Buffer out(target, poison(type, room), test.out_offset * align);
  const Buffer &written = test.in_place ? in : out;
  const Buffer count_in_memory(target, poison(STRAKE_U64, 1));
  Items count_on_host = poison(STRAKE_U64, 1);
  const bool to_host = seed % 2 == 0;
  const std::string source = odd_source(type);
  strake_copy_if_args args =
      copy_if_args(test.n, source.c_str(), "odd", {in.view()}, {written.view()});
  args.capacity = test.capacity;
  args.count = to_host ? strake_result(STRAKE_U64, count_on_host.at(0)) : count_in_memory.view();

  AssertionResult result = succeeds(strake_copy_if(target.policy, &args));
  if (result)
    result = (to_host ? same(count_on_host, count) : count_in_memory.holds(count)) << " in count";
  if (result)
    result = written.holds(gathered(input, kept, test.in_place ? input : poison(type, room)));
  if (result && !test.in_place) result = in.holds(input) << " in the input";
  return result;
}

// A NaN goes before or after all numbers, and among its like by its bits.
std::pair<int, Number> place_of(const Items &keys, size_t i) {
  const Number value = keys.get(i);
  if (!std::isnan(value)) return {0, value};
  uint64_t bits = 0;
  std::memcpy(&bits, keys.at(i), keys.item_size());
  const int side = bits >> (8 * keys.item_size() - 1) ? -1 : 1;
  return {side, side * Number(bits)};
}

Order sorted_order(const Items &keys, bool descending) {
  std::vector<std::pair<int, Number>> places(keys.count());
  for (size_t i = 0; i < places.size(); i++) places[i] = place_of(keys, i);
  Order order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return descending ? places[b] < places[a] : places[a] < places[b];
  });
  return order;
}

// An array to sort, and another to sort it into.
class Column {
 public:
  Column(Target target, const Items &items, bool in_place, size_t offset)
      : items_(items),
        in_place_(in_place),
        given_(target, items, offset * strake_type_align(items.type())),
        sorted_(target, poison(items.type(), in_place ? 0 : items.count()),
                2 * offset * strake_type_align(items.type())) {}

  strake_view given() const { return given_.view(); }
  strake_view sorted() const { return in_place_ ? strake_view{} : sorted_.view(); }

  AssertionResult is_in(const Order &order) const {
    const Items expected = gathered(items_, order, items_);
    if (in_place_) return holds_bits(given_, expected);
    const AssertionResult result = holds_bits(sorted_, expected);
    return result ? holds_bits(given_, items_) << " in the input" : result;
  }

 private:
  // As a blob, since a sort must not even change a NaN.
  static AssertionResult holds_bits(const Buffer &buffer, const Items &items) {
    return buffer.holds({blob_type(items.item_size()), items.count(), items.at(0)});
  }

  Items items_;
  bool in_place_;
  Buffer given_;
  Buffer sorted_;
};

}  // namespace

strake_type blob_type(size_t size) { return define_type("blob", size, blob_align(size)); }

strake_copy_if_args copy_if_args(size_t n, const char *source, const char *when,
                                 std::initializer_list<strake_view> in,
                                 std::initializer_list<strake_view> out) {
  strake_copy_if_args args{};
  args.n = n;
  args.source = source;
  args.when = when;
  std::copy(in.begin(), in.end(), args.in);
  std::copy(out.begin(), out.end(), args.out);
  return args;
}

AssertionResult copies_if(Target target, strake_type type, const std::vector<CopyIfCase> &cases) {
  for (size_t i = 0; i < cases.size(); i++) {
    const CopyIfCase &test = cases[i];
    AssertionResult result = copies_once(target, type, test, i);
    if (!result)
      return result << "; " << strake_type_size(type) << "-byte items, n = " << test.n << ", keep "
                    << int(test.keep) << ", offsets " << test.in_offset << " and "
                    << test.out_offset << (test.in_place ? ", in place" : "") << ", capacity "
                    << test.capacity << ", case " << i;
  }
  return ::testing::AssertionSuccess();
}

Items repeated_keys(strake_type type, size_t n, size_t distinct, uint64_t seed) {
  Random random(~seed);
  Order picks(n);
  for (size_t &pick : picks) pick = random.below(distinct);
  return gathered(random_bits(type, distinct, seed), picks, poison(type, n));
}

AssertionResult sorts(Target target, const Items &keys, SortForm form) {
  const size_t n = keys.count();
  const Items values =
      form.value_size ? random_bits(blob_type(form.value_size), n, 3) : poison(STRAKE_U8, 0);
  const Column key_column(target, keys, form.keys_in_place, form.offset);
  const Column value_column(target, values, form.values_in_place, form.offset);
  strake_sort_args args{};
  args.n = n;
  args.descending = form.descending;
  args.keys = key_column.given();
  args.sorted_keys = key_column.sorted();
  if (form.value_size) {
    args.values = value_column.given();
    args.sorted_values = value_column.sorted();
  }

  const Order order = sorted_order(keys, form.descending);
  AssertionResult result = succeeds(strake_sort(target.policy, &args));
  if (result) result = key_column.is_in(order) << " of the keys";
  if (result && form.value_size) result = value_column.is_in(order) << " of the values";
  return result << "; " << n << " " << strake_type_name(keys.type()) << " keys"
                << (form.keys_in_place ? " in place, " : ", ") << form.value_size << "-byte values"
                << (form.values_in_place ? " in place" : "")
                << (form.descending ? ", descending" : "") << ", offset " << form.offset;
}

}  // namespace strake_test
