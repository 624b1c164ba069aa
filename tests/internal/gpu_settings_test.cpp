// What each compiler and SM is trusted to do.
#include <gtest/gtest.h>

extern "C" {
#include "tuning/gpu_settings.h"
}

namespace strake_test {
namespace {

TEST(WidestWord, Is16BytesOnlyWithBothANewSmAndANewCompiler) {
  for (const uint32_t sm : {75, 80, 86, 89}) EXPECT_EQ(strake_widest_word(1300, sm), 8U) << sm;
  EXPECT_EQ(strake_widest_word(1300, STRAKE_TARGET_ANY_GPU), 8U);
  for (const uint32_t sm : {90, 100, 120}) {
    EXPECT_EQ(strake_widest_word(1202, sm), 8U) << sm;
    EXPECT_EQ(strake_widest_word(1203, sm), 16U) << sm;
    EXPECT_EQ(strake_widest_word(1300, sm), 16U) << sm;
  }
}

}  // namespace
}  // namespace strake_test
