# Each example checks its own answer, and runs under any policy.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example-${name} "${source}")
  target_link_libraries(example-${name} PRIVATE strake::strake m)
endforeach()

# Its bundle takes a moment to compile, so it is built on request, or for the tests.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(bundled EXCLUDE_FROM_ALL)
endif()

add_custom_target(run-example COMMAND example-squares USES_TERMINAL)
