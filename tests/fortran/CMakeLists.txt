# A Fortran-only user of an installed Strake.
cmake_minimum_required(VERSION 3.25)
project(strake_fortran_tests LANGUAGES Fortran)
option(WITH_MPI "Test strake::mpi_fortran too" OFF)
set(EXAMPLES "${CMAKE_CURRENT_SOURCE_DIR}/../../examples/fortran" CACHE PATH "Strake's examples")
enable_testing()

find_package(strake REQUIRED COMPONENTS fortran)
add_library(support STATIC support.f90)
target_link_libraries(support PUBLIC strake::fortran)

foreach(name module algorithms indices layouts kinds runtime)
  add_executable(${name}-test ${name}_test.f90)
  target_link_libraries(${name}-test PRIVATE support)
  add_test(NAME ${name} COMMAND ${name}-test)
endforeach()

# It passes 4-byte arrays and statuses as default integers.
if(NOT CMAKE_Fortran_FLAGS MATCHES default-integer-8)
  add_executable(released-test released_test.f90)
  target_link_libraries(released-test PRIVATE strake::fortran)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    target_compile_options(released-test PRIVATE -std=f2008)
  endif()
  add_test(NAME released COMMAND released-test)
endif()

if(WITH_MPI)
  find_package(strake REQUIRED COMPONENTS mpi_fortran)
  find_package(MPI REQUIRED COMPONENTS Fortran)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_executable(mpi-test mpi_test.f90)
  target_link_libraries(mpi-test PRIVATE support strake::mpi_fortran MPI::MPI_Fortran)
  add_executable(particles "${EXAMPLES}/particles.f90")
  target_link_libraries(particles PRIVATE strake::mpi_fortran MPI::MPI_Fortran)

  foreach(ranks 1 3 4)
    add_test(NAME mpi-${ranks} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                       ${MPIEXEC_PREFLAGS} $<TARGET_FILE:mpi-test>)
  endforeach()
  add_test(NAME particles
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_particles.py"
                   $<TARGET_FILE:particles> "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG}
                   ${MPIEXEC_PREFLAGS})
endif()
