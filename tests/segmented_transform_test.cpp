// Transforms in rows and between offsets, against a loop over each segment.
#include <algorithm>
#include <cstring>

#include "support/process.h"
#include "support/segment_checks.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr const char *kSource = R"(
    uint32_t mix(uint32_t x, uint64_t segment, uint64_t position) {
      return x + 1000003 * segment + 7 * position;
    }
    bool is_odd(uint64_t i, uint64_t segment, uint64_t position, uint32_t *seen) {
      seen[i] += 1;
      return position % 2;
    }
    void both(uint64_t i, uint64_t segment, uint64_t position, uint32_t *seen, uint32_t *a,
              uint64_t *b) {
      *a = segment;
      *b = position;
    }
    void check(uint64_t i, uint64_t segment, uint64_t position, uint64_t segments, uint32_t *alarm) {
      if (segment >= segments || position > i) *alarm = 1;
    }
    uint32_t neighbour(uint64_t segment, uint64_t position, const uint32_t *frontier,
                       const uint32_t *rows, const uint32_t *columns) {
      return columns[rows[frontier[segment]] + position];
    })";

using Formula = std::function<Number(size_t i, size_t segment, size_t position)>;

// `items`, but for those that are in a segment.
Items in_segments(Items items, const Bounds &bounds, const Formula &formula) {
  for (size_t s = 0; s + 1 < bounds.size(); s++)
    for (size_t i = bounds[s]; i < bounds[s + 1]; i++) items.set(i, formula(i, s, i - bounds[s]));
  return items;
}

Items mixed(Items items, const Words &words, const Bounds &bounds) {
  for (size_t s = 0; s + 1 < bounds.size(); s++) {
    for (size_t i = bounds[s]; i < bounds[s + 1]; i++) {
      const auto word = uint32_t(words[i] + 1000003 * s + 7 * (i - bounds[s]));
      memcpy(items.at(i), &word, sizeof word);
    }
  }
  return items;
}

Items offsets_of(const Bounds &bounds) { return items_of(Words(bounds.begin(), bounds.end())); }

Bounds shifted(Bounds bounds, size_t by) {
  for (size_t &bound : bounds) bound += by;
  return bounds;
}

Bounds power_law_bounds(size_t n) {
  Random random(n);
  Bounds bounds = {0};
  while (bounds.back() < n)
    bounds.push_back(std::min(n, bounds.back() + 50000 / (1 + random.below(60000))));
  return bounds;
}

// Each item has a segment to itself, after `gap` empty ones.
Bounds sparse_bounds(size_t n, size_t gap) {
  Bounds bounds((gap + 1) * n + 1);
  for (size_t s = 0; s < bounds.size(); s++) bounds[s] = s / (gap + 1);
  return bounds;
}

std::vector<Bounds> hard_bounds() {
  return {{0, 1},
          {0, 100003},
          power_law_bounds(1000),
          power_law_bounds(400001),
          even_bounds(70001, 1),
          even_bounds(65536, 128),
          even_bounds(65536, 2048),
          random_bounds(50001, 3),
          random_bounds(50001, 300),
          sparse_bounds(9001, 2),
          sparse_bounds(9001, 20),
          joined({empty_segments(70000), random_bounds(3001, 9), empty_segments(1000000),
                  even_bounds(1, 1), empty_segments(300), random_bounds(30001, 40),
                  empty_segments(70000)})};
}

void set_offsets(strake_transform_args &args, strake_view offsets, const Bounds &bounds) {
  args.offsets = offsets;
  args.segments = bounds.size() - 1;
}

strake_transform_args mix_args(size_t n, strake_view in, strake_view out) {
  return transform_args(n, kSource, "mix", {in, strake_segment(), strake_position()}, {out});
}

// `after` items follow the last segment. The other two are in bytes.
AssertionResult mixes(Target target, const Bounds &bounds, size_t after = 0, size_t in_offset = 0,
                      size_t out_offset = 0) {
  const size_t n = bounds.back() + after;
  const Words words = random_words(n, n);
  const Buffer in(target, items_of(words), in_offset), offsets(target, offsets_of(bounds));
  const Buffer out(target, poison(STRAKE_U32, n), out_offset);
  strake_transform_args args = mix_args(n, in.view(), out.view());
  set_offsets(args, offsets.view(), bounds);
  AssertionResult result = succeeds(strake_transform(target.policy, &args));
  if (result) result = out.holds(mixed(poison(STRAKE_U32, n), words, bounds));
  return result << " with " << n << " items in " << args.segments << " segments";
}

// Whatever the offsets hold, the call ends, and the guards around its output hold.
AssertionResult survives_wrong_offsets(Target target) {
  constexpr size_t kCount = 40001;
  const Buffer alarm(target, poison(STRAKE_U32, 1));
  const Buffer zeros(target, items_of(Words(kCount)));
  for (const size_t segments : {1, 2, 700, 30000, 500000}) {
    for (const uint32_t most : {uint32_t{kCount}, uint32_t{3 * kCount}, UINT32_MAX}) {
      Words words = random_words(segments + 1, segments + most);
      for (uint32_t &word : words) word %= most;
      if (segments > 2) words.front() = 0;
      const Buffer offsets(target, items_of(words));
      strake_transform_args checking = transform_args(
          kCount, kSource, "check",
          {strake_index(), strake_segment(), strake_position(), strake_value(STRAKE_U64, &segments),
           strake_pointer(STRAKE_U32, alarm.data())},
          {});
      strake_transform_args mixing = mix_args(kCount, zeros.view(), zeros.view());
      for (strake_transform_args *args : {&checking, &mixing}) {
        args->offsets = offsets.view();
        args->segments = segments;
        require(strake_transform(target.policy, args));
      }
    }
  }
  zeros.write(poison(STRAKE_U32, kCount));
  const AssertionResult guarded = zeros.is_poison();
  return guarded ? alarm.is_poison() : guarded;
}

class SegmentedTransform : public PolicyTest {};
RUN_ON(SegmentedTransform, all_specs());

class SegmentedTransformPaths : public PolicyTest {};
RUN_ON(SegmentedTransformPaths, transform_path_specs());

TEST_P(SegmentedTransformPaths, TakesSegmentsOfAnyLengths) {
  for (const Bounds &bounds : hard_bounds()) ASSERT_TRUE(mixes(target(), bounds));
}

TEST_P(SegmentedTransform, EndsAtEveryEdge) {
  for (const size_t n : edge_sizes(4))
    ASSERT_TRUE(mixes(target(), n ? random_bounds(n, 20, n) : Bounds{0, 0}));
}

TEST_P(SegmentedTransform, AtEveryAlignment) {
  for (const size_t n : {1, 5, 37, 4099})
    for (size_t in = 0; in < 16; in += 4)
      for (size_t out = 0; out < 16; out += 4)
        ASSERT_TRUE(mixes(target(), random_bounds(n, 9), 0, in, out)) << in << " and " << out;
}

TEST_P(SegmentedTransform, LeavesItemsInNoSegmentAlone) {
  for (const size_t before : {0, 1, 5003})
    for (const size_t after : {0, 3, 9001})
      for (const Bounds &bounds : {Bounds{0, 0, 0}, Bounds{0, 1}, power_law_bounds(30001)})
        ASSERT_TRUE(mixes(target(), shifted(bounds, before), after)) << before << " before";
  EXPECT_TRUE(mixes(target(), {7}, 5)) << "with no segments";
  EXPECT_TRUE(mixes(target(), shifted(power_law_bounds(9001), 700001), 2500001));
}

TEST_P(SegmentedTransform, WrongOffsetsStayInsideTheArrays) {
  EXPECT_TRUE(survives_wrong_offsets(target()));
}

// Small calls would not otherwise search ahead, or stream.
TEST_P(SegmentedTransform, UnderTheRowsOfLargeCalls) {
  const std::string backend = backend_of(GetParam());
  if (backend != "cpu" && backend != "cuda") GTEST_SKIP() << "it has no rows";
  const std::vector<std::string> rows =
      backend == "cpu"
          ? std::vector<std::string>{"cpu transform_segments * * tile=16KiB stream_from=0"}
          : std::vector<std::string>{
                "default transform_segments * * threads=128 thread_bytes=64 search=ahead",
                "default transform_segments * * threads=32 thread_bytes=32 search=in_tile"};
  const TemporaryFolder folder;
  for (const std::string &row : rows) {
    SCOPED_TRACE(row);
    write_file(folder.path() + "/row", "format 1\n" + row + " unmeasured\n");
    const OwnedPolicy tuned = open_policy(backend + ":tuning=" + folder.path() + "/row");
    for (const Bounds &bounds : hard_bounds())
      ASSERT_TRUE(mixes({tuned.get()}, shifted(bounds, 301), 9001, 20, 20));
    EXPECT_TRUE(survives_wrong_offsets({tuned.get()}));
  }
}

TEST_P(SegmentedTransform, TakesRowsInPlace) {
  constexpr size_t kCount = 70001;
  const Words words = random_words(kCount, 1);
  for (const size_t length : {size_t{1}, size_t{3}, size_t{128}, size_t{5003}, kCount, SIZE_MAX}) {
    const Buffer items = upload(items_of(words));
    strake_transform_args args = mix_args(kCount, items.view(), items.view());
    args.row_length = length;
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(
        items.holds(mixed(items_of(words), words, even_bounds(kCount, std::min(length, kCount)))))
        << length;
  }
}

TEST_P(SegmentedTransform, WithoutSegmentsTheViewsAreZeroAndTheIndex) {
  const Words words = random_words(5003, 1);
  const Buffer in = upload(items_of(words)), out = output(STRAKE_U32, 5003);
  ASSERT_TRUE(succeeds(run(mix_args(5003, in.view(), out.view()))));
  EXPECT_TRUE(out.holds(mixed(items_of(words), words, {0, 5003})));
  ASSERT_TRUE(
      succeeds(run(transform_args(5003, nullptr, nullptr, {strake_segment()}, {out.view()}))));
  EXPECT_TRUE(out.holds(items_of(Words(5003))));
}

TEST_P(SegmentedTransform, ASortTakesPositionsAsItsValues) {
  const Buffer keys = upload(items_of({7, 2, 9, 2})), order = output(STRAKE_U32, 4);
  strake_sort_args args{};
  args.n = 4;
  args.keys = keys.view();
  args.values = strake_position();
  args.sorted_values = order.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(order.holds(items_of({1, 3, 0, 2})));
  args.values = strake_segment();
  EXPECT_TRUE(invalid(run(args), "values"));
}

TEST_P(SegmentedTransform, ConvertsTheViewsWithNoSource) {
  const Bounds bounds = shifted(power_law_bounds(30001), 3);
  const size_t n = bounds.back() + 2;
  const Buffer offsets = upload(offsets_of(bounds));
  for (const strake_type type : {STRAKE_U8, STRAKE_I32, STRAKE_U64, STRAKE_F32}) {
    for (const bool is_segment : {true, false}) {
      const Buffer out = output(type, n);
      strake_transform_args args = transform_args(
          n, nullptr, nullptr, {is_segment ? strake_segment() : strake_position()}, {out.view()});
      set_offsets(args, offsets.view(), bounds);
      ASSERT_TRUE(succeeds(run(args)));
      EXPECT_TRUE(out.holds(in_segments(poison(type, n), bounds, [&](size_t, size_t s, size_t j) {
        return is_segment ? s : j;
      }))) << strake_type_name(type);
    }
  }
}

TEST_P(SegmentedTransform, CopiesOnlyTheItemsInSegmentsBackwards) {
  const Words words = random_words(5003, 1);
  const Bounds bounds = shifted(random_bounds(4000, 9), 500);
  const Buffer in = upload(items_of(words)), out = output(STRAKE_U32, 5003);
  const Buffer offsets = upload(offsets_of(bounds));
  strake_transform_args args =
      transform_args(5003, nullptr, nullptr, {in.every(-1, 5002)}, {out.view()});
  set_offsets(args, offsets.view(), bounds);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(in_segments(poison(STRAKE_U32, 5003), bounds,
                                    [&](size_t i, size_t, size_t) { return words[5002 - i]; })));
}

TEST_P(SegmentedTransform, RepeatsStructs) {
  const strake_type type = define_type("wide", 100, 4);
  const Bounds bounds = random_bounds(3001, 200);
  const Items items = random_bits(type, bounds.size() - 1, 1);
  Items expected = poison(type, 3001);
  for (size_t s = 0; s < items.count(); s++)
    for (size_t i = bounds[s]; i < bounds[s + 1]; i++) memcpy(expected.at(i), items.at(s), 100);
  const Buffer values = upload(items), offsets = upload(offsets_of(bounds)),
               out = output(type, 3001);
  strake_transform_args args = transform_args(
      3001,
      "typedef struct { int a[25]; } wide; wide f(uint64_t s, const wide *v) { return v[s]; }", "f",
      {strake_segment(), strake_pointer(type, values.data())}, {out.view()});
  set_offsets(args, offsets.view(), bounds);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(expected));
}

TEST_P(SegmentedTransform, TakesOffsetsOfAnyTypeStrideAndBase) {
  const struct {
    strake_type type;
    size_t n;
    int64_t base, step;
  } cases[] = {{STRAKE_I8, 127, -100, 1},
               {STRAKE_U16, 65000, 1, 3},
               {STRAKE_I32, 30001, 1, 1},
               {STRAKE_I64, 30001, -(int64_t{1} << 40), -1}};
  for (const auto &[type, n, base, step] : cases) {
    const Bounds bounds = random_bounds(n, 9);
    const size_t last = (bounds.size() - 1) * size_t(std::abs(step)), first = step < 0 ? last : 0;
    Items stored = poison(type, last + 1);
    for (size_t s = 0; s < bounds.size(); s++)
      stored.set(first + s * size_t(step), Number(int64_t(bounds[s]) + base));
    const Words words = random_words(n, n);
    const Buffer offsets = upload(stored), items = upload(items_of(words));
    strake_transform_args args = mix_args(n, items.view(), items.view());
    set_offsets(args, offsets.every(step, first), bounds);
    args.offset_base = base;
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(items.holds(mixed(items_of(words), words, bounds))) << strake_type_name(type);
  }
}

TEST_P(SegmentedTransform, WhenSeesEachItemOfASegmentOnceAndNoOther) {
  const Bounds bounds = shifted(power_law_bounds(50001), 1001);
  const size_t n = bounds.back() + 3001;
  const Buffer offsets = upload(offsets_of(bounds)), seen = upload(items_of(Words(n)));
  const Buffer segments = output(STRAKE_U32, n), positions = output(STRAKE_U64, n);
  strake_transform_args args = transform_args(n, kSource, "both",
                                              {strake_index(), strake_segment(), strake_position(),
                                               strake_pointer(STRAKE_U32, seen.data())},
                                              {segments.view(), positions.view()});
  args.when = "is_odd";
  set_offsets(args, offsets.view(), bounds);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(seen.holds(
      in_segments(items_of(Words(n)), bounds, [](size_t, size_t, size_t) { return 1; })));
  EXPECT_TRUE(
      segments.holds(in_segments(poison(STRAKE_U32, n), bounds, [](size_t, size_t s, size_t j) {
        return j % 2 ? s : kPoisonWord;
      })));
  const Number untouched = poison(STRAKE_U64, 1).get(0);
  EXPECT_TRUE(
      positions.holds(in_segments(poison(STRAKE_U64, n), bounds, [&](size_t, size_t, size_t j) {
        return j % 2 ? Number(j) : untouched;
      })));
}

TEST_P(SegmentedTransform, ListsTheNeighboursOfAFrontier) {
  const Bounds graph = power_law_bounds(100003);
  const Words edges = random_words(graph.back(), 1);
  Words vertices, neighbours;
  Bounds bounds = {0};
  for (size_t v = graph.size() - 1; v-- > 0;) {
    if (v % 3 == 0) continue;
    vertices.push_back(uint32_t(v));
    neighbours.insert(neighbours.end(), edges.data() + graph[v], edges.data() + graph[v + 1]);
    bounds.push_back(neighbours.size());
  }
  neighbours.resize(edges.size(), kPoisonWord);
  const Buffer rows = upload(offsets_of(graph)), columns = upload(items_of(edges));
  const Buffer frontier = upload(items_of(vertices)), offsets = upload(offsets_of(bounds));
  const Buffer out = output(STRAKE_U32, edges.size());
  strake_transform_args args = transform_args(
      edges.size(), kSource, "neighbour",
      {strake_segment(), strake_position(), strake_pointer(STRAKE_U32, frontier.data()),
       strake_pointer(STRAKE_U32, rows.data()), strake_pointer(STRAKE_U32, columns.data())},
      {out.view()});
  set_offsets(args, offsets.view(), bounds);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(items_of(neighbours)));
}

TEST_P(SegmentedTransform, RefusesBadArgumentsAndWritesNothing) {
  const Buffer offsets = upload(items_of({0, 100, 300})), out = output(STRAKE_U32, 300);
  using Args = strake_transform_args;
  const std::pair<const char *, std::function<void(Args &)>> faults[] = {
      {"row_length", [](Args &args) { args.row_length = 5; }},
      {"limit", [&](Args &args) { args.limit = offsets.view(); }},
      {"segments", [](Args &args) { args.offsets = {}; }},
      {"segments", [](Args &args) { args.segments = SIZE_MAX; }},
      {"offsets", [](Args &args) { args.offsets.type = STRAKE_F32; }},
      {"offsets", [](Args &args) { args.offsets.type = STRAKE_U8; }},
      {"offsets", [](Args &args) { args.offsets.data = nullptr; }},
      {"offsets", [](Args &args) { args.offsets = strake_index(); }},
      {"offsets", [&](Args &args) { args.offsets = out.view(297); }},
      {"in[0]", [](Args &args) { args.in[0].type = STRAKE_U32; }},
      {"out[0]", [](Args &args) { args.out[0] = strake_position(); }}};
  for (const auto &[name, spoil] : faults) {
    Args args = transform_args(300, nullptr, nullptr, {strake_segment()}, {out.view()});
    set_offsets(args, offsets.view(), {0, 100, 300});
    spoil(args);
    EXPECT_TRUE(invalid(run(args), name));
  }
  Args args = transform_args(300, nullptr, nullptr, {strake_segment()}, {out.view()});
  args.offset_base = 1;
  EXPECT_TRUE(invalid(run(args), "offset_base"));
  EXPECT_TRUE(invalid(run(scan_args(300, {strake_position()}, out.view())), "in[0]"));
  EXPECT_TRUE(out.is_poison());
}

}  // namespace
}  // namespace strake_test
