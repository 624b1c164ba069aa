# Users of release 0.1.0, which must keep working and get the same bits. They see only its headers,
# and their checksums come from its library. If one fails, mend the library and not the fixture.
function(use_released_headers target)
  target_include_directories(${target} SYSTEM PRIVATE include)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE SKIPPED_STATUS=${all_skipped_status})
  target_link_libraries(${target} PRIVATE $<LINK_ONLY:strake::strake>)
endfunction()

# Further arguments are the command.
function(add_released_test name)
  add_test(NAME released-${name} COMMAND ${ARGN})
  set_tests_properties(
    released-${name} PROPERTIES ENVIRONMENT "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache"
                                LABELS released SKIP_RETURN_CODE ${all_skipped_status})
endfunction()

add_executable(strake-released-calls calls.c)
use_released_headers(strake-released-calls)
foreach(spec seq cpu cuda)
  add_released_test(${spec} strake-released-calls ${spec})
endforeach()

add_executable(strake-released-services services.c)
use_released_headers(strake-released-services)
add_released_test(services strake-released-services "${CMAKE_CURRENT_BINARY_DIR}/tuned")

add_library(strake_released MODULE plugin.c)
use_released_headers(strake_released)
set_target_properties(
  strake_released PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:strake>/test-plugins"
                             C_VISIBILITY_PRESET hidden)
add_dependencies(strake-tests strake_released)
add_released_test(plugin strake-released-calls $<TARGET_FILE:strake_released>)

if(TARGET strake_stand_in)
  set(driver $<TARGET_FILE:strake_stand_in>)
endif()
add_released_test(tuning bash "${CMAKE_CURRENT_SOURCE_DIR}/tuning_test.sh"
                  $<TARGET_FILE:strake-released-calls> $<TARGET_FILE:strake-info> ${driver})

# tests/mpi runs it.
if(TARGET strake_mpi)
  add_executable(strake-released-mpi over_mpi.c)
  use_released_headers(strake-released-mpi)
  target_link_libraries(strake-released-mpi PRIVATE $<LINK_ONLY:strake::mpi> MPI::MPI_C)
endif()
