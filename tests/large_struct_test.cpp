// For cuda, a source's large structs are rewritten. They must mean the same everywhere.
#include <cstring>
#include <utility>

#include "support/checks.h"
#include "support/large_structs.h"

namespace strake_test {
namespace {

class LargeStruct : public PolicyTest {
 protected:
  void expect_eight_inputs(size_t size) const;
};
RUN_ON(LargeStruct, all_specs());

TEST_P(LargeStruct, ByValueItMeansWhatItDoesInC) {
  const std::string source = R"(
      typedef struct page { uint8_t bytes[601]; } page;
      typedef union { page pages[2]; uint8_t first; } spread;
      static const page table[2] = {{{0}}, {{1}}};
      static size_t size_of(const struct page *page) { return sizeof(struct page); }
      static uint8_t spoil(page p) { return p.bytes[3] = 9; }
      static void set(struct page *p, int at, uint8_t byte) { p->bytes[at] = byte; }
      page f(page x) {
        page zeros = {0}, copy = x, one = table[1];
        spread both;
        both.pages[0] = x = x;
        both.pages[1] = (page){{1, 2}};
        const spread other = both;
        set(&copy, 600, spoil(copy) + zeros.bytes[x.bytes[0]] + other.pages[1].bytes[one.bytes[0]]);
        set(&copy, 0, other.pages[0].bytes[600]);
        return size_of(&x) == 601 && other.first == x.bytes[0] ? copy : zeros;
      })";
  const std::string table = R"(
      page g(page x) { const page *one = &table[1]; return one->bytes[0] ? f(x) : *table; })";
  const Items pages = random_bits(define_type("page", 601, 1), 70, 1);
  Items expected = pages;
  for (size_t i = 0; i < pages.count(); i++)
    expected.at(i)[0] = std::exchange(expected.at(i)[600], 11);
  EXPECT_TRUE(transforms(target(), source.c_str(), "f", {pages}, {expected}));
  EXPECT_TRUE(transforms(target(), (source + table).c_str(), "g", {pages}, {expected}));
}

TEST_P(LargeStruct, InAPackedOneItKeepsItsPlace) {
  const char *source = R"(
      typedef struct { uint32_t words[150]; } body;
      typedef union __attribute__((packed)) { uint32_t word; uint8_t bytes[5]; } tail;
      typedef struct __attribute__((packed)) { uint8_t head; body b; tail t; } record;
      static body bumped(body b) { b.words[149] = ~b.words[149]; return b; }
      record f(record x) { x.b = bumped(x.b); x.t.bytes[4] = x.head; return x; })";
  const Items records = random_bits(define_type("record", 606, 1), 70, 1);
  Items expected = records;
  for (size_t i = 0; i < records.count(); i++) {
    for (size_t at = 597; at < 601; at++) expected.at(i)[at] ^= 255;
    expected.at(i)[605] = expected.at(i)[0];
  }
  EXPECT_TRUE(transforms(target(), source, "f", {records}, {expected}));
}

TEST_P(LargeStruct, InitialisersMeanWhatTheyDoInC) {
  const std::string types = R"(
      typedef struct { int m[12][12]; int v[12]; } big;
      typedef struct { big b; int n; } outer;
      static int digits(big b) { return b.m[0][0] + 10 * b.m[0][1] + 100 * b.m[1][0] + 1000 * b.v[0]; }
  )";
  const std::pair<const char *, int> cases[] = {
      {"outer o = {.b = {{{1}, {2}}}, .n = 3}; return digits(o.b) + 10000 * o.n;", 30201},
      {"outer o = {{{{1}, {2}}}, 3}; return digits(o.b) + 10000 * o.n;", 30201},
      {"outer o = {0, 4}; return digits(o.b) + 10000 * o.n;", 40},
      {"outer o = {{0}, 4}; return digits(o.b) + 10000 * o.n;", 40000},
      {"big a = {0}, b = {{{1}, {2}}}; return digits(a) + digits(b);", 201},
      {"big a = {0}, two[2] = {0, 5}; return digits(a) + digits(two[0]);", 50},
      {"union { struct { int m[2][2], v[2]; } s; int all[6]; } u = {{{{1, 2}, {3, 4}}}};"
       "return u.s.m[1][0] + 10 * u.s.v[1];",
       3}};
  const Items zero = numbers(STRAKE_I32, {0});
  for (const auto &[body, expected] : cases) {
    const std::string source = types + "int f(int x) {" + body + "}";
    EXPECT_TRUE(transforms(target(), source.c_str(), "f", {zero},
                           {numbers(STRAKE_I32, {Number(expected)})}))
        << body;
  }
  const char *outer_union = R"(
      typedef union { struct { int m[2][2], v[2]; } s; int all[6]; } either;
      int f(int x) { either u = {{{{1, 2}, {3, 4}}}}; return u.s.m[1][0] + 10 * u.s.v[1]; })";
  EXPECT_TRUE(transforms(target(), outer_union, "f", {zero}, {numbers(STRAKE_I32, {3})}));
}

TEST_P(LargeStruct, EveryUseMeansWhatItDoesInC) {
  for (const LargeStructCase &each : kLargeStructCases)
    EXPECT_TRUE(transforms(
        target(), each.source().c_str(), "f", {numbers(STRAKE_I32, {1, 1, 1})},
        {numbers(STRAKE_I32, {Number(each.result), Number(each.result), Number(each.result)})}))
        << each.name;
}

// A struct of many scalars, which is large only in a call with many such views.
constexpr const char *kEightRecords = R"(
    typedef struct { uint32_t id; uint8_t bytes[BYTES]; } record;
    record add(record a, record b) {
      a.id += b.id;
      for (int i = 0; i < BYTES; i++) a.bytes[i] += b.bytes[i];
      return a;
    }
    #define EIGHT record a, record b, record c, record d, record e, record f, record g, record h
    record sum(EIGHT) { return add(add(add(a, b), add(c, d)), add(add(e, f), add(g, h))); }
    record prefix(record so_far, EIGHT) { return so_far; }
    bool is_odd(EIGHT) { return sum(a, b, c, d, e, f, g, h).bytes[BYTES - 1] & 1; })";

void add_record(const uint8_t *from, uint8_t *to, size_t size) {
  uint32_t ids[2];
  std::memcpy(&ids[0], from, 4);
  std::memcpy(&ids[1], to, 4);
  ids[1] += ids[0];
  std::memcpy(to, &ids[1], 4);
  for (size_t i = 4; i < size; i++) to[i] += from[i];
}

void LargeStruct::expect_eight_inputs(size_t size) const {
  const std::string source = "#define BYTES " + std::to_string(size - 4) + kEightRecords;
  constexpr size_t kCount = 1001;
  const strake_type record = define_type("record", size, 4);
  std::vector<Items> in;
  for (uint64_t seed = 0; seed < 8; seed++) in.push_back(random_bits(record, kCount, seed));
  Items sums = in[0];
  for (size_t k = 1; k < 8; k++)
    for (size_t i = 0; i < kCount; i++) add_record(in[k].at(i), sums.at(i), size);
  EXPECT_TRUE(transforms(target(), source.c_str(), "sum", in, {sums}));

  const Buffer buffers[] = {upload(in[0]), upload(in[1]), upload(in[2]), upload(in[3]),
                            upload(in[4]), upload(in[5]), upload(in[6]), upload(in[7])};
  const Buffer out = output(record, kCount), kept = output(record, kCount);
  strake_scan_args scan = scan_args(kCount, {}, out.view());
  strake_copy_if_args copy_if{};
  for (size_t k = 0; k < 8; k++) scan.in[k] = copy_if.in[k] = buffers[k].view();
  scan.source = copy_if.source = source.c_str();
  scan.map = copy_if.fn = "sum";
  scan.op = "add";
  scan.finish = "prefix";
  scan.accumulator = record;
  copy_if.n = kCount;
  copy_if.when = "is_odd";
  copy_if.out[0] = kept.view();
  ASSERT_TRUE(succeeds(run(scan)));
  ASSERT_TRUE(succeeds(run(copy_if)));

  Items odd = poison(record, kCount);
  for (size_t i = 0, count = 0; i < kCount; i++)
    if (sums.at(i)[size - 1] & 1) std::memcpy(odd.at(count++), sums.at(i), size);
  EXPECT_TRUE(kept.holds(odd));
  for (size_t i = 1; i < kCount; i++) add_record(sums.at(i - 1), sums.at(i), size);
  EXPECT_TRUE(out.holds(sums));
}

TEST_P(LargeStruct, EightInputsOf60Bytes) { expect_eight_inputs(60); }
TEST_P(LargeStruct, EightInputsOf128Bytes) { expect_eight_inputs(128); }

class LargeCxxStruct : public PolicyTest {};
RUN_ON(LargeCxxStruct, specs_of("cuda"));

TEST_P(LargeCxxStruct, KeepsItsMembersDefaults) {
  for (const char *source :
       {"struct S { int a[200]; int n = 5; }; int f(int one) { S s = {{one}}; return s.n; }",
        "struct S { int a; int n = 5; }; int f(int one) { S s[200] = {}; return s[one].n; }"})
    EXPECT_TRUE(
        transforms(target(), source, "f", {numbers(STRAKE_I32, {1})}, {numbers(STRAKE_I32, {5})}))
        << source;
}

}  // namespace
}  // namespace strake_test
