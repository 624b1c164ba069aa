#include "support/select_checks.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>

namespace strake_test {
namespace {

// `onto`, with its every `step`th item replaced by one of `items`, in that order.
Items spread(const Items &items, const Order &order, size_t step, Items onto) {
  for (size_t i = 0; i < order.size(); i++)
    std::memcpy(onto.at(i * step), items.at(order[i]), items.item_size());
  return onto;
}

// A run starts at each flag. Its key differs from the one before in a single bit.
void make_runs(Items &keys, const Items &flags, Random &random) {
  for (size_t i = 1; i < keys.count(); i++) {
    std::memcpy(keys.at(i), keys.at(i - 1), keys.item_size());
    if (*flags.at(i)) keys.at(i)[random.below(keys.item_size())] ^= 1 << random.below(7);
  }
}

class Trial {
 public:
  Trial(Target target, Select call, const SelectCase &test, size_t step)
      : target_(target), call_(call), test_(test), step_(step), all_(test.n) {
    std::iota(all_.begin(), all_.end(), 0);
  }

  AssertionResult run(const std::vector<strake_type> &types, uint64_t seed) {
    Random random(~seed);
    Items flags(STRAKE_U8, test_.n);
    for (size_t i = 0; i < test_.n; i++)
      *flags.at(i) = keeps(test_.keep, i, test_.n, random) << i % 8;
    for (const strake_type type : types) items_.push_back(random_bits(type, test_.n, seed++));
    if (call_ == Select::kUnique) make_runs(items_[0], flags, random);
    for (const Items &column : items_) upload(column);
    const Buffer flags_in_memory(target_, flags, test_.in_offset);
    const Buffer count(target_, numbers(STRAKE_U32, {Number(test_.limit.value_or(7))}));
    AssertionResult result = succeeds(call(flags_in_memory.view(), count.view()));

    Order kept(all_.begin(),
               all_.begin() + ptrdiff_t(std::min(test_.limit.value_or(test_.n), test_.n)));
    const auto end = split(kept, flags);
    const Order rejected(end, kept.end());
    if (result)
      result = count.holds(numbers(STRAKE_U32, {Number(end - kept.begin())})) << " in count";
    if (call_ != Select::kPartitionIntoOne) kept.erase(end, kept.end());
    if (test_.capacity) kept.resize(std::min(kept.size(), test_.capacity));
    for (size_t k = 0; k < types.size() && result; k++)
      result = column_holds(k, kept, rejected) << " in column " << k;
    return result;
  }

 private:
  Items blank(size_t k) const { return poison(items_[k].type(), test_.n * step_); }
  Items input(size_t k) const { return spread(items_[k], all_, step_, blank(k)); }

  void upload(const Items &column) {
    const size_t k = in_.size(), align = strake_type_align(column.type());
    in_.emplace_back(target_, input(k), test_.in_offset * align);
    out_.emplace_back(target_, blank(k), test_.out_offset * align);
    if (call_ == Select::kPartition) rest_.emplace_back(target_, blank(k), test_.in_offset * align);
  }

  template <typename Args>
  Args shared_args(strake_view count) const {
    Args args{};
    args.n = test_.n;
    args.count = count;
    if (test_.limit) args.limit = count;
    for (size_t k = 0; k < in_.size(); k++) {
      args.in[k] = in_[k].every(int64_t(step_));
      args.out[k] = test_.in_place ? args.in[k] : out_[k].every(int64_t(step_));
    }
    return args;
  }

  strake_status call(strake_view flags, strake_view count) const {
    if (call_ == Select::kUnique) {
      auto args = shared_args<strake_unique_args>(count);
      args.capacity = test_.capacity;
      return strake_unique(target_.policy, &args);
    }
    if (call_ == Select::kFlagged) {
      auto args = shared_args<strake_copy_if_args>(count);
      args.capacity = test_.capacity;
      args.in[in_.size()] = flags;
      return strake_copy_if(target_.policy, &args);
    }
    auto args = shared_args<strake_partition_args>(count);
    args.in[in_.size()] = flags;
    for (size_t k = 0; k < rest_.size(); k++) args.rest[k] = rest_[k].every(int64_t(step_));
    return strake_partition(target_.policy, &args);
  }

  Order::iterator split(Order &order, const Items &flags) const {
    const Items &keys = items_[0];
    if (call_ == Select::kUnique)
      return std::unique(order.begin(), order.end(), [&](size_t a, size_t b) {
        return std::memcmp(keys.at(a), keys.at(b), keys.item_size()) == 0;
      });
    return std::stable_partition(order.begin(), order.end(),
                                 [&](size_t i) { return *flags.at(i); });
  }

  AssertionResult column_holds(size_t k, const Order &kept, const Order &rejected) const {
    AssertionResult result =
        in_[k].holds(test_.in_place ? spread(items_[k], kept, step_, input(k)) : input(k));
    if (result && !test_.in_place)
      result = out_[k].holds(spread(items_[k], kept, step_, blank(k))) << " of out";
    if (result && !rest_.empty())
      result = rest_[k].holds(spread(items_[k], rejected, step_, blank(k))) << " of rest";
    return result;
  }

  const Target target_;
  const Select call_;
  const SelectCase test_;
  const size_t step_;
  Order all_;
  std::vector<Items> items_;
  std::deque<Buffer> in_, out_, rest_;
};

}  // namespace

AssertionResult selects(Target target, Select call, const std::vector<strake_type> &types,
                        const std::vector<SelectCase> &cases, size_t step) {
  for (size_t i = 0; i < cases.size(); i++) {
    const SelectCase &test = cases[i];
    AssertionResult result = Trial(target, call, test, step).run(types, i);
    if (!result)
      return result << "; call " << int(call) << ", " << strake_type_size(types[0])
                    << "-byte items, n = " << test.n << ", keep " << int(test.keep) << ", offsets "
                    << test.in_offset << " and " << test.out_offset
                    << (test.in_place ? ", in place" : "") << ", case " << i;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace strake_test
