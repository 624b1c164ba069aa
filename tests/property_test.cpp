// Calls drawn from a seed, on tuning rows drawn from it too, must leave the same bits as on seq.
// STRAKE_TEST_DRAWS sets how many each test makes, and STRAKE_TEST_SEED the first seed.
#include <algorithm>
#include <deque>

#include "support/calls.h"
#include "support/checks.h"
#include "support/process.h"

extern "C" {
#include "tuning/format.h"
}

namespace strake_test {
namespace {

// Each number of bits is equally likely.
uint64_t up_to(Random &random, uint64_t most) {
  const int bits = most ? 64 - __builtin_clzll(most) : 0;
  return random.below(std::min(most, uint64_t{1} << random.below(size_t(bits) + 1)) + 1);
}

template <typename T>
T one_of(Random &random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(choices.size())];
}

uint64_t draw_setting(Random &random, const strake_setting &setting) {
  if (setting.kind == STRAKE_SETTING_WORD) {
    size_t count = 0;
    while (setting.words[count]) count++;
    return random.below(count);
  }
  const uint64_t most = std::min<uint64_t>(setting.most, kMiB);
  if (setting.kind == STRAKE_SETTING_NUMBER)
    return setting.least + up_to(random, most - setting.least);
  return setting.least << random.below(size_t(__builtin_ctzll(most / setting.least)) + 1);
}

void write_rows(Random random, const std::string &path) {
  std::FILE *file = std::fopen(path.c_str(), "w");
  std::fputs("format 1\n", file);
  for (const uint32_t target :
       {uint32_t{STRAKE_TARGET_CPU}, 90U, 80U, uint32_t{STRAKE_TARGET_ANY_GPU}})
    for (int algorithm = 0; algorithm < STRAKE_ALGORITHM_COUNT; algorithm++) {
      strake_row row{};
      row.target = target;
      row.algorithm = strake_algorithm(algorithm);
      row.item = row.size = {0, UINT64_MAX};
      const strake_schema *schema = strake_row_schema(&row);
      if (!schema) continue;
      do {
        for (size_t i = 0; i < STRAKE_MAX_SETTINGS && schema->settings[i].name; i++)
          row.settings[i] = draw_setting(random, schema->settings[i]);
      } while (schema->obstacle && schema->obstacle(&row));
      strake_row_write(&row, file);
      std::fputc('\n', file);
    }
  std::fclose(file);
}

// One seed always draws the same call, whatever the policy.
class Draw {
 public:
  Draw(strake_policy *policy, uint64_t seed, bool has_source) : policy_(policy), random_(seed) {
    n_ = up_to(random_, random_.coin() ? 300000 : 20000);
    if (random_.coin()) n_ = std::max<size_t>(n_, 5000 + random_.below(100000));
    switch (seed % 6) {
      case 0: status = has_source ? copy_if() : fill(); break;
      case 1: status = transform(has_source); break;
      case 2: status = has_source ? copy_if() : sort(); break;
      case 3: status = scan(has_source, true); break;
      default: status = scan(has_source, false);
    }
  }

  AssertionResult matches(const Draw &on_seq) const {
    for (size_t i = 0; i < arrays_.size(); i++) {
      const Array &expected = on_seq.arrays_[i];
      AssertionResult result =
          arrays_[i].buffer.holds({expected.type, expected.count, expected.buffer.data()});
      if (!result) return result << " in array " << i << ", n = " << n_;
    }
    return same(host_result_, on_seq.host_result_);
  }

  strake_status status;

 private:
  struct Array {
    Array(strake_policy *policy, const Items &items, size_t offset)
        : type(items.type()), count(items.count()), buffer({policy}, items, offset) {}
    strake_type type;
    size_t count;
    Buffer buffer;
  };

  strake_type any_type() { return strake_type(STRAKE_I8 + random_.below(STRAKE_BF16)); }
  strake_type arithmetic_type() { return strake_type(STRAKE_I8 + random_.below(STRAKE_F64)); }

  // As an array or, with gaps, in either direction.
  strake_view place(const Items &items, bool may_stride = true) {
    const int64_t step = may_stride ? one_of<int64_t>(random_, {1, 1, 1, 1, -1, 2, -3}) : 1;
    const size_t spacing = size_t(std::abs(step)), count = items.count();
    Items spread(items.type(), count * spacing);
    for (size_t i = 0; i < count; i++)
      std::copy_n(items.at(i), items.item_size(),
                  spread.at((step < 0 ? count - 1 - i : i) * spacing));
    const size_t offset = random_.coin() ? 0 : random_.below(8) * strake_type_align(items.type());
    const Buffer &buffer = arrays_.emplace_back(policy_, spread, offset).buffer;
    if (step == 1) return buffer.view();
    return buffer.every(step, step < 0 && count ? (count - 1) * spacing : 0);
  }

  strake_view input(const Items &items) {
    const size_t kind = random_.below(10);
    if (kind == 0 && items.type() <= STRAKE_BF16) return strake_index();
    if (kind > 1 || items.count() == 0) return place(items);
    return strake_value(items.type(), values_.emplace_back(items.slice(0, 1)).at(0));
  }

  strake_view random_input() {
    const strake_type type = any_type();
    return input(random_bits(type, n_, random_.next()));
  }

  strake_view output(strake_type type, size_t count) { return place(poison(type, count)); }

  strake_view result(strake_type type, size_t count) {
    if (random_.coin()) return output(type, count);
    host_result_ = poison(type, count + 1);
    return strake_result(type, host_result_.at(0));
  }

  strake_view limit() {
    if (random_.below(3) != 0) return {};
    const Number value = Number(random_.below(n_ + n_ / 8 + 3)) - 1;
    return place(numbers(one_of<strake_type>(random_, {STRAKE_I32, STRAKE_U64}), {value}), false);
  }

  strake_status fill() {
    const size_t size = 1 + up_to(random_, 70), rows = 1 + up_to(random_, 200);
    const size_t width = n_ / rows / size + 1, pitch = width * size + up_to(random_, 100);
    const Items value = random_bits(STRAKE_U8, size, random_.next());
    const size_t extents[] = {rows, width};
    const int64_t strides[] = {int64_t(pitch), int64_t(size)};
    void *first = place(poison(STRAKE_U8, rows * pitch), false).data;
    return strake_fill_nd(policy_, first, 2, extents, strides, value.at(0), size);
  }

  static constexpr const char *kSource = R"(
      double blend(double a, int16_t b) { return a * 0.5 + b; }
      bool is_kept(double a, uint8_t b) { return b % 3 != 0; })";

  strake_status transform(bool has_source) {
    strake_transform_args args = transform_args(n_, nullptr, nullptr, {random_input()}, {});
    args.out[0] = output(any_type(), n_);
    if (has_source) {
      args.source = kSource;
      args.in[1] = random_input();
      args.fn = "blend";
      args.when = random_.coin() ? "is_kept" : nullptr;
    }
    args.limit = limit();
    return strake_transform(policy_, &args);
  }

  strake_status copy_if() {
    strake_copy_if_args args{};
    args.n = n_;
    args.source = kSource;
    args.when = "is_kept";
    args.fn = random_.coin() ? "blend" : nullptr;
    args.in[0] = random_input();
    args.in[1] = random_input();
    args.capacity = random_.coin() ? 0 : random_.below(n_ + 1);
    args.out[0] = output(any_type(), args.capacity ? args.capacity : n_);
    args.count = result(one_of<strake_type>(random_, {STRAKE_I32, STRAKE_U64}), 1);
    args.limit = limit();
    return strake_copy_if(policy_, &args);
  }

  // With few distinct keys, stability shows.
  Items draw_keys(strake_type type, size_t run_length) {
    const Items pool = random_bits(type, 1 + up_to(random_, n_), random_.next());
    Items keys(type, n_);
    for (size_t i = 0, key = 0; i < n_; i++) {
      if (random_.below(run_length) == 0) key = random_.below(pool.count());
      std::copy_n(pool.at(key), pool.item_size(), keys.at(i));
    }
    return keys;
  }

  strake_status sort() {
    strake_sort_args args{};
    args.n = n_;
    args.keys = place(draw_keys(any_type(), 1), false);
    args.descending = random_.coin();
    if (random_.coin()) args.sorted_keys = place(poison(args.keys.type, n_), false);
    if (random_.below(4) != 0) {
      const strake_type type =
          random_.coin() ? any_type() : scramble(one_of(random_, {3, 12, 24})).type;
      args.values = place(random_bits(type, n_, random_.next()), false);
      if (random_.coin()) args.sorted_values = place(poison(type, n_), false);
    }
    return strake_sort(policy_, &args);
  }

  Operator draw_operator(bool has_source) {
    if (has_source)
      return random_.coin() ? affine_f32() : scramble(one_of(random_, {3, 12, 16, 24}));
    const strake_type type = arithmetic_type();
    const char *const names[] = {"+", "+", "*", "min", "max", "&", "|", "^"};
    return builtin(type, names[random_.below(is_integer(type) ? 8 : 5)]);
  }

  // Returns the number of totals, which is 0 with keys.
  size_t draw_segments(strake_scan_args &args, bool may_have_keys) {
    const size_t kind = random_.below(may_have_keys ? 4 : 3), length = 1 + up_to(random_, n_);
    if (kind == 0 || n_ == 0) return 1;
    if (kind == 1) {
      args.row_length = length;
      return (n_ + length - 1) / length;
    }
    if (kind == 3) {
      args.keys = place(draw_keys(any_type(), length));
      return 0;
    }
    args.segments = n_ / length + 1;
    const size_t end = random_.coin() ? n_ : random_.below(n_ + 1);
    size_t offset = random_.coin() ? 0 : random_.below(end + 1);
    args.offset_base = one_of<int64_t>(random_, {0, 0, 1, 1000});
    const auto next_offset = [&](size_t i) {
      if (i > 0 && random_.coin()) offset = std::min(offset + random_.below(4 * length), end);
      return (i == args.segments ? end : offset) + size_t(args.offset_base);
    };
    args.offsets = place(tabulate(one_of<strake_type>(random_, {STRAKE_I32, STRAKE_U64}),
                                  args.segments + 1, next_offset));
    return args.segments;
  }

  strake_status scan(bool has_source, bool reduces) {
    const Operator op = draw_operator(has_source);
    const bool converts = !has_source && random_.coin();
    const Items items = op.make_input(op.type, n_, random_.next());
    const strake_view in = input(converts ? convert(items, any_type()) : items);
    strake_scan_args args = scan_args(op, n_, in, {});
    args.accumulator = op.type;
    if (has_source || random_.coin()) {
      const Items &init = values_.emplace_back(op.make_input(op.type, 1, random_.next()));
      args.init = random_.coin() ? strake_value(op.type, init.at(0)) : place(init, false);
    }
    const size_t totals = draw_segments(args, !reduces);
    if (reduces || (totals && random_.coin())) args.total = result(op.type, totals);
    if (!args.row_length && !args.offsets.kind) args.limit = limit();
    if (reduces) {
      const strake_reduce_args reduction = {n_,
                                            args.source,
                                            nullptr,
                                            args.op,
                                            {args.in[0]},
                                            args.total,
                                            args.init,
                                            op.type,
                                            args.row_length,
                                            args.offsets,
                                            args.segments,
                                            args.limit,
                                            args.offset_base,
                                            {}};
      return strake_reduce(policy_, &reduction);
    }
    args.exclusive = random_.coin();
    const bool is_in_place = args.in[0].kind <= STRAKE_VIEW_STRIDED && random_.below(4) == 0;
    args.out = is_in_place ? args.in[0] : output(converts ? any_type() : op.type, n_);
    return strake_scan(policy_, &args);
  }

  strake_policy *policy_;
  Random random_;
  size_t n_;
  std::deque<Array> arrays_;
  std::deque<Items> values_;
  Items host_result_{STRAKE_U8, 1};
};

uint64_t number_from(const char *variable, uint64_t otherwise) {
  const char *setting = std::getenv(variable);
  return setting ? std::stoull(setting) : otherwise;
}

class Property : public PolicyTest {
 protected:
  // Calls check(policy, seed) for each seed, on a policy with that seed's rows and threads.
  static void for_each_seed(uint64_t usual_draws,
                            const std::function<void(strake_policy *, uint64_t)> &check) {
    const TemporaryFolder folder;
    const std::string rows = folder.path() + "/tuning";
    const uint64_t first = number_from("STRAKE_TEST_SEED", 1);
    const uint64_t end = first + number_from("STRAKE_TEST_DRAWS", usual_draws);
    for (uint64_t seed = first; seed < end && !HasFatalFailure(); seed++) {
      SCOPED_TRACE("STRAKE_TEST_SEED=" + std::to_string(seed));
      Random random(~seed);
      std::string spec = GetParam() + (GetParam().find(':') == std::string::npos ? ":" : ",");
      if (GetParam() == "cpu") spec += "threads=" + std::to_string(1 + random.below(5)) + ",";
      const bool has_shipped_rows = random.below(4) == 0;
      write_rows(random, rows);
      check(open_policy(spec + "tuning=" + (has_shipped_rows ? "none" : rows)).get(), seed);
    }
  }

  static void expect_like_seq(bool has_source, uint64_t usual_draws) {
    const OwnedPolicy seq = open_policy("seq");
    for_each_seed(usual_draws, [&](strake_policy *tuned, uint64_t seed) {
      const Draw expected(seq.get(), seed, has_source);
      ASSERT_TRUE(succeeds(expected.status));
      const Draw actual(tuned, seed, has_source);
      EXPECT_TRUE(succeeds(actual.status));
      EXPECT_TRUE(actual.matches(expected));
    });
  }
};

Specs tunable_specs() {
  Specs specs = specs_of("cpu");
  for (const std::string &spec : specs_of("cuda")) specs.push_back(spec);
  return specs;
}
RUN_ON(Property, tunable_specs());

// Nearly every draw on a GPU, and every one with source, costs a compile.
TEST_P(Property, BuiltInCalls) { expect_like_seq(false, on_gpu() ? 42 : 300); }
TEST_P(Property, CallsWithSource) { expect_like_seq(true, on_gpu() ? 18 : 12); }

TEST_P(Property, EveryCall) {
  for_each_seed((on_gpu() ? 1 : 10) * every_call().size(), [](strake_policy *tuned, uint64_t seed) {
    const Call &call = every_call()[seed % every_call().size()];
    Random random(seed);
    const size_t n = 1 + (random.coin() ? up_to(random, 20000) : random.below(300000));
    CallData data({tuned}, n, 4 * random.below(8));
    data.reset(seed);
    ASSERT_TRUE(succeeds(call.run(tuned, data))) << call.name;
    EXPECT_TRUE(same(data.outputs(), expected_outputs(call, n, seed))) << call.name << " of " << n;
  });
}

}  // namespace
}  // namespace strake_test
