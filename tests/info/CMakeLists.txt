if(TARGET strake_stand_in)
  set(driver $<TARGET_FILE:strake_stand_in>)
endif()
add_test(NAME info COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/info_test.sh"
                           $<TARGET_FILE:strake-info> ${driver})

if(STRAKE_HAVE_CUDA AND TARGET CUDA::nvtx3)
  add_library(strake_test_profiler MODULE profiler.c)
  target_link_libraries(strake_test_profiler PRIVATE CUDA::nvtx3)
  add_executable(strake-traced traced.c)
  target_link_libraries(strake-traced PRIVATE strake::strake)

  set(ranges fill_n fill_n fill_nd transform scan reduce copy_if sort)
  list(TRANSFORM ranges REPLACE ".+" "<strake:strake_\\0 strake>")
  list(JOIN ranges "" ranges)
  add_test(NAME nvtx COMMAND strake-traced)
  set_tests_properties(
    nvtx PROPERTIES ENVIRONMENT "NVTX_INJECTION64_PATH=$<TARGET_FILE:strake_test_profiler>"
                    PASS_REGULAR_EXPRESSION "^${ranges}\n?$")
endif()
