# Further arguments are macros for tiny.c.
function(add_test_plugin name)
  add_library(strake_${name} MODULE tiny.c)
  target_include_directories(strake_${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(strake_${name} PRIVATE ${ARGN})
  set_target_properties(
    strake_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:strake>/test-plugins"
                              C_VISIBILITY_PRESET hidden)
  if(ARGN)
    set_target_properties(strake_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_dependencies(strake-tests strake_${name})
endfunction()

add_test_plugin(tiny)
add_test_plugin(older "SIZE=__builtin_offsetof(strake_backend,fill)")
add_test_plugin(truncated SIZE=8)
add_test_plugin(future VERSION=999)
add_test_plugin(impostor "NAME=\"cpu\"")
add_test_plugin(refusing "REFUSAL=\"no abacus is attached\"")

# The suite, pointed at a plugin, skips what it lacks and fails what it gets wrong.
add_test(NAME plugin-partial COMMAND strake-tests
                                     "--gtest_filter=FillNd.*:Policy.*:FromC.*:Threads.Eight*")
set_tests_properties(
  plugin-partial
  PROPERTIES ENVIRONMENT "STRAKE_TEST_POLICIES=$<TARGET_FILE:strake_tiny>"
             PASS_REGULAR_EXPRESSION "OK . FillNd.*SKIPPED . FromC.Saxpy"
             FAIL_REGULAR_EXPRESSION FAILED)
add_test(NAME plugin-wrong COMMAND strake-tests "--gtest_filter=FillNd.*")
set_tests_properties(
  plugin-wrong PROPERTIES ENVIRONMENT "STRAKE_TEST_POLICIES=$<TARGET_FILE:strake_tiny>:wrong"
                          PASS_REGULAR_EXPRESSION "FAILED  . FillNd")
