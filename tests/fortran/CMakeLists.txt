# A Fortran-only user of an installed Strake.
cmake_minimum_required(VERSION 3.25)
project(strake_fortran_tests LANGUAGES Fortran)
option(WITH_MPI "Test strake::mpi_fortran too" OFF)
set(EXAMPLES "${CMAKE_CURRENT_SOURCE_DIR}/../../examples/fortran" CACHE PATH "Strake's examples")
enable_testing()

find_package(strake REQUIRED COMPONENTS fortran)
add_library(support STATIC support.f90)
target_link_libraries(support PUBLIC strake::fortran)

# The other tests take default integers for C's int.
set(names algorithms empty indices kinds)
if(NOT CMAKE_Fortran_FLAGS MATCHES default-integer-8)
  list(APPEND names module layouts runtime released)
endif()
foreach(name IN LISTS names)
  add_executable(${name}-test ${name}_test.f90)
  target_link_libraries(${name}-test PRIVATE support)
  add_test(NAME ${name} COMMAND ${name}-test)
endforeach()
if(TARGET released-test AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  target_compile_options(released-test PRIVATE -std=f2008)
endif()

if(WITH_MPI)
  find_package(strake REQUIRED COMPONENTS mpi_fortran)
  find_package(MPI REQUIRED COMPONENTS Fortran)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_executable(ranks-test ranks_test.f90)
  target_link_libraries(ranks-test PRIVATE support strake::mpi_fortran MPI::MPI_Fortran)
  add_executable(particles "${EXAMPLES}/particles.f90")
  target_link_libraries(particles PRIVATE strake::mpi_fortran MPI::MPI_Fortran)

  foreach(ranks 1 3 4)
    add_test(NAME mpi-${ranks} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                       ${MPIEXEC_PREFLAGS} $<TARGET_FILE:ranks-test>)
  endforeach()
  add_test(NAME particles
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_particles.py"
                   $<TARGET_FILE:particles> "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG}
                   ${MPIEXEC_PREFLAGS})
  # Ranks that wait for each other crawl beside other tests.
  set_tests_properties(mpi-1 mpi-3 mpi-4 particles PROPERTIES RUN_SERIAL ON)
endif()
