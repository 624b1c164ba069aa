// Opening policies, their memory, statuses, types, and argument structs of another size.
#include <thread>

#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

strake_status try_open(const char *spec) {
  char not_a_policy = 0;
  auto *policy = reinterpret_cast<strake_policy *>(&not_a_policy);
  const strake_status status = strake_policy_open(spec, &policy);
  if (status == STRAKE_OK) {
    strake_policy_close(policy);
  } else {
    EXPECT_EQ(policy, nullptr) << spec;
  }
  return status;
}

TEST(Spec, AnUnknownBackendListsTheKnownOnes) {
  for (const char *word : {"abacus", "seq", "cpu", "cuda"})
    EXPECT_TRUE(fails(try_open("abacus"), STRAKE_ERROR_UNAVAILABLE, word));
}

TEST(Spec, BadOptionsAreInvalid) {
  EXPECT_TRUE(invalid(try_open("seq:colour=red"), "colour"));
  EXPECT_TRUE(invalid(try_open("cpu:colour=red"), "colour"));
  EXPECT_TRUE(invalid(try_open("cpu:threads=many"), "threads"));
  EXPECT_TRUE(invalid(try_open("cpu:threads=-1"), "threads"));
}

TEST(Spec, NullTakesTheEnvironmentsChoice) {
  EXPECT_EQ(run_child({"backend", "default", "cpu"}, {"STRAKE_POLICY=seq"}).out, "seq\ncpu\n");
  EXPECT_EQ(run_child({"backend", "default"}, {"STRAKE_POLICY=cpu:threads=2"}).out, "cpu\n");
  EXPECT_EQ(run_child({"backend", "default"}, {"STRAKE_POLICY=abacus"}).out,
            "STRAKE_ERROR_UNAVAILABLE\n");
}

TEST(Spec, WithNoGpuOnlyAutoFallsBack) {
  EXPECT_EQ(run_child({"backend", "cuda", "auto", "default"},
                      {"STRAKE_POLICY", "CUDA_VISIBLE_DEVICES=-1"})
                .out,
            "STRAKE_ERROR_UNAVAILABLE\ncpu\ncpu\n");
}

TEST(Spec, AWrongTuningFileIsReportedRatherThanFallenBackFrom) {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/rows";
  EXPECT_TRUE(invalid(try_open(("auto:tuning=" + file).c_str()), file));
  write_file(file, "format 1\ndefault scan * * warps=3\n");
  EXPECT_TRUE(invalid(try_open(("auto:tuning=" + file).c_str()), file + ", line 2"));
}

TEST(NullPolicy, IsRefusedOrIgnored) {
  void *memory = nullptr;
  strake_policy *child = nullptr;
  strake_policy_close(nullptr);
  EXPECT_EQ(strake_policy_backend(nullptr), nullptr);
  EXPECT_TRUE(invalid(strake_policy_open("seq", nullptr), "policy"));
  EXPECT_TRUE(invalid(strake_policy_on(nullptr, nullptr, &child), "parent"));
  EXPECT_TRUE(invalid(strake_sync(nullptr), "policy"));
  EXPECT_TRUE(invalid(strake_alloc(nullptr, 1, &memory), "policy"));
}

TEST(Status, HasAName) {
  EXPECT_STREQ(strake_status_name(STRAKE_OK), "STRAKE_OK");
  EXPECT_STREQ(strake_status_name(STRAKE_ERROR_INVALID), "STRAKE_ERROR_INVALID");
  EXPECT_STREQ(strake_status_name(STRAKE_ERROR_DEVICE), "STRAKE_ERROR_DEVICE");
  EXPECT_NE(strake_status_name(static_cast<strake_status>(7)), nullptr);
}

TEST(Status, TheMessageLastsUntilThisThreadsNextFailure) {
  const strake_status status = try_open("abacus");
  std::thread([] {
    EXPECT_STREQ(strake_last_error(), "");
    EXPECT_TRUE(invalid(strake_sync(nullptr), "policy"));
  }).join();
  EXPECT_TRUE(succeeds(try_open("seq")));
  EXPECT_TRUE(fails(status, STRAKE_ERROR_UNAVAILABLE, "abacus"));
}

TEST(Type, BuiltInOnesHaveNamesAndLayouts) {
  std::string listing;
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++) {
    listing += strake_type_name(type) + (":" + std::to_string(strake_type_size(type))) + " ";
    EXPECT_EQ(strake_type_align(type), strake_type_size(type));
  }
  EXPECT_EQ(listing, "i8:1 i16:2 i32:4 i64:8 u8:1 u16:2 u32:4 u64:8 f32:4 f64:8 f16:2 bf16:2 ");
  EXPECT_EQ(strake_type_name(0), nullptr);
  EXPECT_EQ(strake_type_size(0x7654321), 0U);
}

TEST(Type, TheSameDefinitionGivesTheSameType) {
  std::string name = "point";
  const strake_type point = define_type(name.c_str(), 12, 4);
  name[0] = 'j';
  EXPECT_STREQ(strake_type_name(point), "point");
  EXPECT_EQ(strake_type_size(point), 12U);
  EXPECT_EQ(strake_type_align(point), 4U);
  EXPECT_EQ(define_type("point", 12, 4), point);
  EXPECT_NE(define_type("joint", 12, 4), point);
  EXPECT_NE(define_type("point", 16, 4), point);
  EXPECT_NE(define_type("point", 12, 2), point);
}

TEST(Type, BadDefinitionsAreRefused) {
  strake_type type = 0;
  EXPECT_TRUE(invalid(strake_type_define(nullptr, 4, 4, &type), "name"));
  EXPECT_TRUE(invalid(strake_type_define("two words", 4, 4, &type), "name"));
  EXPECT_TRUE(invalid(strake_type_define("t", 0, 4, &type), "size"));
  EXPECT_TRUE(invalid(strake_type_define("t", 6, 4, &type), "size"));
  EXPECT_TRUE(invalid(strake_type_define("t", 6, 3, &type), "align"));
  EXPECT_TRUE(invalid(strake_type_define("t", 4, 4, nullptr), "type"));
  EXPECT_TRUE(unsupported(strake_type_define("t", STRAKE_MAX_TYPE_SIZE + 1, 1, &type), "size"));
  EXPECT_TRUE(unsupported(strake_type_define("t", 256, 256, &type), "align"));
}

class Policy : public PolicyTest {};
RUN_ON(Policy, all_specs());

TEST_P(Policy, NamesItsBackend) {
  if (backend_of(GetParam()).find('/') != std::string::npos) GTEST_SKIP() << "a path is no name";
  EXPECT_EQ(strake_policy_backend(policy()), backend_of(GetParam()));
}

TEST_P(Policy, AChildOutlivesItsParent) {
  const OwnedPolicy child = policy_on(open_policy(GetParam()).get(), nullptr);
  EXPECT_STREQ(strake_policy_backend(child.get()), strake_policy_backend(policy()));
  EXPECT_TRUE(scans({child.get()}, sum(STRAKE_U32), kInclusive, {{100000}}));
  EXPECT_TRUE(succeeds(strake_sync(child.get())));
}

TEST_P(Policy, AllocatesAlignedMemory) {
  for (const size_t bytes : {0, 1, 100, 257, 1000001}) {
    void *memory = &memory;
    ASSERT_TRUE(succeeds(strake_alloc(policy(), bytes, &memory)));
    EXPECT_EQ(memory == nullptr, bytes == 0);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(memory) % 256, 0U);
    EXPECT_TRUE(succeeds(strake_free(policy(), memory)));
  }
}

TEST_P(Policy, WorksOnAfterAFailedAllocation) {
  for (const size_t bytes : {size_t{1} << 60, SIZE_MAX}) {
    void *memory = nullptr;
    EXPECT_EQ(strake_alloc(policy(), bytes, &memory), STRAKE_ERROR_MEMORY);
    EXPECT_TRUE(scans(target(), sum(STRAKE_U32), kInclusive, {{1000}}));
  }
}

TEST_P(Policy, CopiesWithinItsMemoryUnlessTheRangesOverlap) {
  const Buffer data = upload(numbers(STRAKE_U8, {1, 2, 3, 4, 5}));
  EXPECT_TRUE(succeeds(strake_copy(policy(), data.at(3), data.at(0), 2)));
  EXPECT_TRUE(succeeds(strake_copy(policy(), nullptr, nullptr, 0)));
  EXPECT_TRUE(invalid(strake_copy(policy(), data.at(1), data.at(0), 2), "overlap"));
  EXPECT_TRUE(invalid(strake_copy(policy(), data.at(0), nullptr, 2), "from"));
  EXPECT_TRUE(data.holds(numbers(STRAKE_U8, {1, 2, 3, 1, 2})));
}

template <typename Args>
void expect_tail_rules(strake_status (*call)(strake_policy *, const Args *, size_t),
                       strake_policy *policy, const Args &args, const Buffer &out,
                       const Items &expected) {
  struct {
    Args known;
    uint8_t tail[24];
  } newer{args, {}};
  EXPECT_TRUE(invalid(call(policy, &newer.known, 8), "size"));
  newer.tail[23] = 1;
  EXPECT_TRUE(unsupported(call(policy, &newer.known, sizeof newer), "args"));
  EXPECT_TRUE(out.is_poison());
  newer.tail[23] = 0;
  EXPECT_TRUE(succeeds(call(policy, &newer.known, sizeof newer)));
  EXPECT_TRUE(out.holds(expected));
}

TEST_P(Policy, TakesLongerArgsOnlyWithAZeroTail) {
  const Buffer in = upload(numbers(STRAKE_U32, {1, 2, 3}));
  const Buffer copied = output(STRAKE_U32, 3);
  const Buffer summed = output(STRAKE_U32, 3);
  expect_tail_rules(strake_transform_sized, policy(),
                    transform_args(3, nullptr, nullptr, {in.view()}, {copied.view()}), copied,
                    numbers(STRAKE_U32, {1, 2, 3}));
  expect_tail_rules(strake_scan_sized, policy(), scan_args(3, {in.view()}, summed.view()), summed,
                    numbers(STRAKE_U32, {1, 3, 6}));
}

}  // namespace
}  // namespace strake_test
