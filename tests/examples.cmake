# Runs each example under each backend. An example fails if its own answer is wrong.
function(add_example_tests)
  add_executable(strake-run-example run_example.c)
  target_compile_definitions(strake-run-example PRIVATE _GNU_SOURCE
                                                        SKIPPED_STATUS=${all_skipped_status})
  target_link_libraries(strake-run-example PRIVATE strake::strake)

  file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.c")
  foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    file(GLOB input "${PROJECT_SOURCE_DIR}/examples/${name}.json")
    foreach(spec seq cpu cuda)
      add_test(NAME example-${name}-${spec}
               COMMAND strake-run-example ${spec} $<TARGET_FILE:example-${name}> ${input})
      set_tests_properties(
        example-${name}-${spec}
        PROPERTIES ENVIRONMENT "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache"
                   LABELS "examples"
                   SKIP_RETURN_CODE ${all_skipped_status})
    endforeach()
  endforeach()

  if(NOT TARGET example-bundled)
    return()
  endif()
  add_dependencies(strake-run-example example-bundled)
  foreach(spec seq cpu)
    add_test(NAME example-bundled-${spec}
             COMMAND strake-run-example ${spec}:compile=never $<TARGET_FILE:example-bundled>)
    set_tests_properties(example-bundled-${spec} PROPERTIES ENVIRONMENT STRAKE_CACHE_DIR=/dev/null
                                                            LABELS "examples")
  endforeach()
endfunction()
