# Each example checks its own answer, and runs under any policy.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(example-${name} "${source}")
  target_link_libraries(example-${name} PRIVATE strake::strake m)
endforeach()

add_custom_target(run-example COMMAND example-squares USES_TERMINAL)
