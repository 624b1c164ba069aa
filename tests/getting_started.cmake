# Joins the C blocks of docs/getting-started.md into a program, which must print the page's text
# block under each backend.
function(add_getting_started_tests)
  set(page "${PROJECT_SOURCE_DIR}/docs/getting-started.md")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/generated/getting_started")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  file(READ "${page}" text)

  string(REGEX MATCH "```text\n([^`]*)```" block "${text}")
  file(CONFIGURE OUTPUT "${stem}.txt" CONTENT "@CMAKE_MATCH_1@" @ONLY)

  set(program "")
  while(text MATCHES "```c\n([^`]*)```(.*)")
    string(APPEND program "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
  endwhile()
  file(CONFIGURE OUTPUT "${stem}.c" CONTENT "@program@" @ONLY)

  add_executable(strake-getting-started "${stem}.c")
  target_link_libraries(strake-getting-started PRIVATE strake::strake m)
  foreach(spec seq cpu cuda)
    add_test(NAME getting-started-${spec}
             COMMAND sh -c [[printed=$("$@") && echo "$printed" | diff -u "$0" -]] "${stem}.txt"
                     $<TARGET_FILE:strake-run-example> ${spec} $<TARGET_FILE:strake-getting-started>)
    set_tests_properties(
      getting-started-${spec}
      PROPERTIES ENVIRONMENT "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache"
                 LABELS "examples"
                 SKIP_RETURN_CODE ${all_skipped_status})
  endforeach()
endfunction()
