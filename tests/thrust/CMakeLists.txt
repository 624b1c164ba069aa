set(STRAKE_TEST_CCCL "" CACHE PATH "A CCCL to test <strake/thrust.hpp> with, beside the toolkit's")
option(STRAKE_TEST_NVCC "Test <strake/thrust.hpp> under nvcc too, which takes minutes" OFF)
include("${PROJECT_SOURCE_DIR}/cmake/cccl.cmake")
choose_cccls(STRAKE_TEST_CCCL)
if(STRAKE_TEST_NVCC)
  include("${PROJECT_SOURCE_DIR}/cmake/cuda_language.cmake")
endif()

# Further arguments are the sources.
function(add_thrust_tests name)
  add_executable(strake-${name}-tests ${ARGN})
  target_link_libraries(strake-${name}-tests PRIVATE strake_test_support strake::strake)
  target_compile_options(strake-${name}-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  add_shards(strake-${name}-tests ${name} 1 "*")
endfunction()

foreach(cccl toolkit given)
  if(${cccl}_cccl_version LESS 300000)
    continue()
  endif()
  add_thrust_tests(thrust-${cccl} left_test.cpp taken_test.cpp)
  target_include_directories(strake-thrust-${cccl}-tests SYSTEM PRIVATE ${${cccl}_cccl})
  target_compile_definitions(strake-thrust-${cccl}-tests
                             PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
  add_test(NAME thrust-${cccl}-strict
           COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/strict_test.sh" "${CMAKE_CXX_COMPILER}"
                   "${PROJECT_SOURCE_DIR}/include" ${${cccl}_cccl})
  if(STRAKE_TEST_NVCC)
    add_thrust_tests(thrust-${cccl}-nvcc under_nvcc.cu)
    # nvcc finds the toolkit's CCCL by itself, and only -I comes before that.
    if(cccl STREQUAL given)
      target_include_directories(strake-thrust-given-nvcc-tests BEFORE PRIVATE ${given_cccl})
    endif()
  endif()
endforeach()
