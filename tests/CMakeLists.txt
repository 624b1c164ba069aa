set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

# A test program exits with this when every test that it ran was skipped.
set(all_skipped_status 77)

# The oracles and helpers, main included. They use only the public interface.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(strake_test_support OBJECT ${support_sources})
target_include_directories(strake_test_support PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(strake_test_support PRIVATE ALL_SKIPPED_STATUS=${all_skipped_status})
target_compile_options(strake_test_support PRIVATE -O1 PUBLIC -ffp-contract=off)
target_link_libraries(strake_test_support PUBLIC GTest::gtest Threads::Threads)
target_precompile_headers(strake_test_support PRIVATE <gtest/gtest.h>)

# A program of every *_test.cpp in the current folder.
function(add_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
  if(NOT STRAKE_HAVE_CUDA)
    list(FILTER sources EXCLUDE REGEX "^cuda_")
  endif()
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE strake_test_support)
  if(STRAKE_HAVE_CUDA)
    target_link_libraries(${name} PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  endif()
  # Optimising would only slow the build: the library and the oracles do the heavy work.
  target_compile_options(${name} PRIVATE -O0)
  target_precompile_headers(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gtest/gtest.h$<ANGLE-R>>")
endfunction()

# Further arguments go to add_test.
function(add_shards program label count filter)
  set(cache "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
  foreach(number RANGE 1 ${count})
    math(EXPR shard "${number} - 1")
    add_test(NAME ${label}-${number} ${ARGN}
             COMMAND ${program} --gtest_brief=1 "--gtest_filter=${filter}")
    set_tests_properties(
      ${label}-${number}
      PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=${count};GTEST_SHARD_INDEX=${shard};${cache}"
                 LABELS ${label}
                 SKIP_RETURN_CODE ${all_skipped_status})
  endforeach()
endfunction()

add_test_program(strake-tests)
target_sources(strake-tests PRIVATE c_user.c)
target_link_libraries(strake-tests PRIVATE strake::strake)

# The GPU's tests have entries of their own, so that ctest reports it when they are skipped.
add_shards(strake-tests host 5 "-Large*:*/cuda*")
add_shards(strake-tests cuda 5 "*/cuda*-Large*")

# These take over 4 GiB each, so they run only on request: ctest -C large -L large
add_shards(strake-tests large-host 1 "Large*-*/cuda*" CONFIGURATIONS large)
add_shards(strake-tests large-cuda 1 "Large*/cuda*" CONFIGURATIONS large)

include(from_thrust.cmake)
add_from_thrust_rows(strake-tests)
if(PROJECT_IS_TOP_LEVEL)
  include(examples.cmake)
  add_example_tests()
  include(getting_started.cmake)
  add_getting_started_tests()
endif()

# The property tests draw rows from the library's own lists of settings.
set(row_sources ../tuning/algorithms.c ../tuning/format.c ../tuning/gpu_settings.c
                ../tuning/schemas.c)
target_sources(strake-tests PRIVATE ${row_sources})
set_source_files_properties(property_test.cpp ${row_sources}
                            PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}")

add_subdirectory(internal)
add_subdirectory(soak)
add_subdirectory(plugins)
if(STRAKE_HAVE_CUDA)
  add_subdirectory(guest)
endif()
add_subdirectory(cores)
add_subdirectory(info)
add_subdirectory(released)
add_subdirectory(typed)
add_subdirectory(thrust)
if(TARGET strake_mpi)
  add_subdirectory(mpi)
endif()
