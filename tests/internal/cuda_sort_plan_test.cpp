// What the GPU sort's plans must keep to: their scratch, and their registers.
#include <elf.h>

#include <cstring>

#include "cuda_plans.h"
#include "kernel_image.h"
#include "support/sort_checks.h"

extern "C" {
#include "backend/cuda/nvrtc.h"
}

namespace strake_test {
namespace {

strake_sort_args planned_sort(size_t n, strake_type key, size_t value_size) {
  return sort_args(
      n, strake_array(key, Planner::address(0)),
      value_size ? strake_array(blob_type(value_size), Planner::address(1)) : strake_view{});
}

TEST(SortPlan, ScratchIsLittleMoreThanTheKeysAndValues) {
  for (const uint32_t sm : kSms) {
    Planner planner(sm);
    for (const strake_type key : {STRAKE_F32, STRAKE_U64})
      for (const size_t value_size : {0, 1, 4, 8, 12, 100})
        for (size_t n = 100; n < size_t{1} << 29; n += n / 2) {
          const strake_sort_args args = planned_sort(n, key, value_size);
          require(strake_sort(planner.policy, &args));
          const size_t bytes = n * (strake_type_size(key) + value_size);
          ASSERT_LE(planner.workspace_bytes, bytes + bytes / 20 + kMiB)
              << "sm_" << sm << ", " << n << " " << strake_type_name(key) << ", " << value_size;
        }
  }
}

TEST(SortPlan, FewItemsTakeOneLaunchAndNoScratch) {
  Planner planner(90);
  const strake_sort_args args = planned_sort(4096, STRAKE_F32, 4);
  require(strake_sort(planner.policy, &args));
  EXPECT_EQ(planner.route, "block");
  EXPECT_EQ(planner.workspace_bytes, 0U);
}

template <class T>
T read_at(const strake_blob &image, size_t offset) {
  T value;
  std::memcpy(&value, image.data + offset, sizeof value);
  return value;
}

// A cubin's .nv.info is a list of attributes: a format byte, a tag, and a length or a small value.
size_t stack_bytes(const strake_blob &image) {
  constexpr uint8_t kHasLength = 4, kFrameSize = 0x11;
  const auto file = read_at<Elf64_Ehdr>(image, 0);
  const auto section = [&](size_t i) {
    return read_at<Elf64_Shdr>(image, file.e_shoff + i * file.e_shentsize);
  };
  for (size_t i = 0; i < file.e_shnum; i++) {
    const Elf64_Shdr info = section(i);
    if (std::strcmp(image.data + section(file.e_shstrndx).sh_offset + info.sh_name, ".nv.info") !=
        0)
      continue;
    for (size_t at = info.sh_offset; at < info.sh_offset + info.sh_size; at += 4) {
      if (read_at<uint8_t>(image, at + 1) == kFrameSize) return read_at<uint32_t>(image, at + 8);
      if (read_at<uint8_t>(image, at) == kHasLength) at += read_at<uint16_t>(image, at + 2);
    }
  }
  throw std::runtime_error("the cubin gives no frame size");
}

class SortRegisters : public ::testing::TestWithParam<std::pair<strake_type, size_t>> {};
INSTANTIATE_TEST_SUITE_P(, SortRegisters,
                         ::testing::Values(std::pair{STRAKE_U32, 0}, std::pair{STRAKE_U32, 4},
                                           std::pair{STRAKE_U64, 0}, std::pair{STRAKE_F32, 0},
                                           std::pair{STRAKE_F32, 4}, std::pair{STRAKE_F64, 0}));

// One spilled register can cost a fifth of the time, and any NVRTC may allocate them differently.
TEST_P(SortRegisters, TheLargestTilesSpillNoneOnHopper) {
  if (strake_nvrtc_load() != STRAKE_OK) GTEST_SKIP() << strake_last_error();
  Planner planner(90);
  planner.on_plan = [](const strake_cuda_plan &plan) {
    for (size_t i = 0; i < plan.count; i++) {
      const strake_kernel_request &request = plan.launches[i].request;
      if (!request.key.text) continue;
      strake_blob image{};
      require(build_image(&request, &image));
      EXPECT_EQ(stack_bytes(image), 0U) << request.key.text->name;
      std::free(image.data);
    }
    return STRAKE_OK;
  };
  const strake_sort_args args = planned_sort(size_t{1} << 28, GetParam().first, GetParam().second);
  EXPECT_TRUE(succeeds(strake_sort(planner.policy, &args)));
}

}  // namespace
}  // namespace strake_test
