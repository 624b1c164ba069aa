# Strake on a stand-in driver, so that these need the toolkit's headers but no GPU.
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.c)
add_library(strake_stand_in SHARED ${stand_in_sources})
target_link_libraries(strake_stand_in PUBLIC strake_private PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(strake_stand_in PRIVATE -O1 -fno-builtin -Wno-unused-parameter)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strake-guest-tests ${sources})
target_link_libraries(strake-guest-tests PRIVATE strake_test_support strake::strake strake_stand_in
                                                 ${CMAKE_DL_LIBS})
target_compile_options(strake-guest-tests PRIVATE -O0)
target_precompile_headers(strake-guest-tests PRIVATE <gtest/gtest.h>)

add_shards(strake-guest-tests guest 2 "*")
