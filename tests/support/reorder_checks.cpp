#include "support/reorder_checks.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace strake_test {
namespace {

size_t blob_align(size_t size) { return std::gcd(size, size_t{8}); }

std::string odd_source(strake_type type) {
  if (is_integer(type)) return "bool odd(uint64_t x) { return x & 1; }";
  const size_t align = strake_type_align(type);
  return "typedef struct { uint" + std::to_string(8 * align) + "_t w[" +
         std::to_string(strake_type_size(type) / align) +
         "]; } blob; bool odd(blob x) { return x.w[0] & 1; }";
}

AssertionResult copies_once(Target target, strake_type type, const CopyIfCase &test,
                            uint64_t seed) {
  Items input = random_bits(type, test.n, seed);
  Order kept;
  Random random(~seed);
  for (size_t i = 0; i < test.n; i++) {
    const bool keep = keeps(test.keep, i, test.n, random);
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

}  // namespace

bool keeps(Keep keep, size_t i, size_t n, Random &random) {
  switch (keep) {
    case Keep::kNone: return false;
    case Keep::kAll: return true;
    case Keep::kHalf: return random.coin();
    case Keep::kFew: return random.below(3000) == 0;
    case Keep::kLongRuns: return i * 5 / n % 2 == 1;
    default: return i == n - 1;
  }
}

Items gathered(const Items &from, const Order &order, Items onto) {
  for (size_t i = 0; i < order.size(); i++)
    std::memcpy(onto.at(i), from.at(order[i]), from.item_size());
  return onto;
}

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

}  // namespace strake_test
