// Stream capture, and the replay of what was captured.
#include "support/chain.h"
#include "support/checks.h"
#include "support/cudart.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 100001;

Specs cuda_path_specs() {
  Specs specs;
  for (const std::string &spec : scan_path_specs())
    if (backend_of(spec) == "cuda") specs.push_back(spec);
  return specs;
}

class CudaGraph : public CudaTest {};
RUN_ON(CudaGraph, cuda_path_specs());

// The stream's policy is new, so its first scan, and the scratch for it, come during the capture.
TEST_P(CudaGraph, ReplaysOnChangingInputWithLargerScansInBetween) {
  const Operator op = sum(STRAKE_I64);
  const Stream stream(policy());
  const Target on_stream{stream.policy()};
  const Buffer data(on_stream, poison(op.type, kCount));
  const Buffer out(on_stream, poison(op.type, kCount));
  const int64_t head = 7;
  const strake_scan_args args = scan_args(kCount, {data.view()}, out.view());

  Graph graph(stream.handle());
  EXPECT_TRUE(succeeds(strake_fill_n(stream.policy(), data.data(), 1000, &head, sizeof head)));
  EXPECT_TRUE(succeeds(strake_scan(stream.policy(), &args)));
  graph.end_capture();
  ASSERT_TRUE(out.is_poison());

  for (uint64_t replay = 0; replay < 50; replay++) {
    Items input = op.make_input(op.type, kCount, replay);
    data.write(input);
    graph.launch(stream.handle());
    for (size_t i = 0; i < 1000; i++) input.set(i, head);
    ASSERT_TRUE(out.holds(inclusive_scan(op, input))) << "replay " << replay;
    if (replay % 10 == 0) {
      ASSERT_TRUE(scans(on_stream, op, kInclusive, {{(2 + replay / 5) * kCount}}, replay));
    }
  }
}

TEST_P(CudaGraph, ReplaysOnAnotherStreamBesidePlainScans) {
  constexpr size_t kLong = 400001;
  const Operator op = sum(STRAKE_I64);
  const Stream captured(policy());
  const Stream other(policy());
  const Items inputs[] = {op.make_input(op.type, kLong, 1), op.make_input(op.type, kLong, 2)};
  const Buffer replayed({other.policy()}, inputs[0]);
  const Buffer plain({captured.policy()}, inputs[1]);
  const strake_scan_args replayed_args = scan_args(kLong, {replayed.view()}, replayed.view());
  const strake_scan_args plain_args = scan_args(kLong, {plain.view()}, plain.view());

  Graph graph(captured.handle());
  EXPECT_TRUE(succeeds(strake_scan(captured.policy(), &replayed_args)));
  graph.end_capture();

  // Each scan takes the last one's output, so a fault in any of them stays.
  Items expected[] = {inputs[0], inputs[1]};
  for (int round = 0; round < 12; round++) {
    graph.launch(other.handle());
    ASSERT_TRUE(succeeds(strake_scan(captured.policy(), &plain_args)));
  }
  for (int round = 0; round < 12; round++)
    for (Items &items : expected) items = inclusive_scan(op, items);
  EXPECT_TRUE(replayed.holds(expected[0]));
  EXPECT_TRUE(plain.holds(expected[1]));
}

TEST_P(CudaGraph, CallsJoinedByACountFollowChangingData) {
  const Stream stream(policy());
  const Chain chain(stream.policy());
  Graph graph(stream.handle());
  chain.queue();
  graph.end_capture();
  chain.expect_right_on_changing_data([&] { graph.launch(stream.handle()); });
}

class CudaCapture : public CudaTest {};
RUN_ON(CudaCapture, specs_of("cuda"));

TEST_P(CudaCapture, KeepsHostValuesAndCompilesNewKernels) {
  constexpr size_t kItem = 40000;
  const Stream stream(policy());
  const Buffer filled({stream.policy()}, poison(STRAKE_U8, 3 * kItem));
  const Buffer counted({stream.policy()}, poison(STRAKE_U32, kCount));
  Bytes item = pattern(kItem);
  uint32_t first = 5;
  const strake_transform_args args = transform_args(
      kCount, "uint32_t captured(uint32_t first, uint32_t i) { return first + i; }", "captured",
      {strake_value(STRAKE_U32, &first), strake_index()}, {counted.view()});

  Graph graph(stream.handle());
  EXPECT_TRUE(succeeds(strake_fill_n(stream.policy(), filled.data(), 3, item.data(), kItem)));
  EXPECT_TRUE(succeeds(strake_transform(stream.policy(), &args)));
  graph.end_capture();

  item.assign(kItem, 0);
  first = 0;
  ASSERT_TRUE(fills({stream.policy()}, {{pattern(kItem + 1), 0, {2}, {}}}));
  graph.launch(stream.handle());
  EXPECT_TRUE(filled.holds(Items(STRAKE_U8, 3 * kItem, pattern(3 * kItem, kItem).data())));
  EXPECT_TRUE(counted.holds(tabulate(STRAKE_U32, kCount, [](size_t i) { return 5 + i; })));
}

TEST_P(CudaCapture, AHostResultIsRefusedWithoutSpoilingIt) {
  const Stream stream(policy());
  const Buffer data({stream.policy()}, numbers(STRAKE_U32, {1, 2, 3}));
  uint32_t total = 77;
  strake_scan_args args = scan_args(3, {data.view()}, data.view());
  args.total = strake_result(STRAKE_U32, &total);

  Graph graph(stream.handle());
  const strake_status status = strake_scan(stream.policy(), &args);
  EXPECT_TRUE(status == STRAKE_ERROR_INVALID ? invalid(status, "total")
                                             : unsupported(status, "total"));
  args.total = {};
  EXPECT_TRUE(succeeds(strake_scan(stream.policy(), &args)));
  graph.end_capture();

  graph.launch(stream.handle());
  EXPECT_TRUE(data.holds(numbers(STRAKE_U32, {1, 3, 6})));
  EXPECT_EQ(total, 77U);
}

}  // namespace
}  // namespace strake_test
