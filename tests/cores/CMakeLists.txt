# Which cores the cpu backend runs on, in a program that has OpenMP.
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(strake-cores-test cores.c)
  target_compile_definitions(strake-cores-test PRIVATE _GNU_SOURCE
                                                       SKIPPED_STATUS=${all_skipped_status})
  target_link_libraries(strake-cores-test PRIVATE strake::strake OpenMP::OpenMP_C)
  add_test(NAME cores COMMAND strake-cores-test)
  set_tests_properties(cores PROPERTIES SKIP_RETURN_CODE ${all_skipped_status}
                                        ENVIRONMENT "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
endif()
