add_executable(strake-soak soak_test.cpp)
target_link_libraries(strake-soak PRIVATE strake_test_support strake::strake)
target_compile_definitions(strake-soak PRIVATE STRAKE_HAVE_CUDA=$<BOOL:${STRAKE_HAVE_CUDA}>)
target_compile_options(strake-soak PRIVATE -O0)

set(specs cpu:threads=3)
if(STRAKE_HAVE_CUDA)
  target_link_libraries(strake-soak PRIVATE CUDA::cudart_static)
  list(APPEND specs cuda)
endif()
foreach(spec IN LISTS specs)
  string(REGEX MATCH "^[a-z]+" backend "${spec}")
  add_test(NAME soak-${backend} COMMAND strake-soak)
  # Alone, since other processes' device memory would count as growth.
  set_tests_properties(
    soak-${backend}
    PROPERTIES ENVIRONMENT
               "STRAKE_TEST_POLICIES=${spec};STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache"
               LABELS soak
               RUN_SERIAL ON
               SKIP_RETURN_CODE ${all_skipped_status})
endforeach()
