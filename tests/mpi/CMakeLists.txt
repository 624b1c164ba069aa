add_library(strake_mpi_harness OBJECT harness.c)
target_link_libraries(strake_mpi_harness PUBLIC strake::mpi)

function(add_mpi_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE strake_mpi_harness)
endfunction()

add_mpi_test_program(strake-mpi-tests main.c proxy.c bits.c errors.c launches.c sort.c sort_errors.c)
add_mpi_test_program(strake-mpi-traffic traffic.c)
add_mpi_test_program(strake-mpi-large large.c)

# It has the driver's name, so it stays out of the folder where other programs look.
add_library(strake_mpi_driver SHARED driver.c)
set_target_properties(strake_mpi_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/driver")
add_mpi_test_program(strake-mpi-placement placement.c)
target_compile_definitions(strake-mpi-placement PRIVATE _GNU_SOURCE)
target_link_libraries(strake-mpi-placement PRIVATE strake_mpi_driver ${CMAKE_DL_LIBS})
# LD_LIBRARY_PATH may name the real driver's folder, and only an RPATH comes before that.
target_link_options(strake-mpi-placement PRIVATE LINKER:--disable-new-dtags)

# For Open MPI: more ranks than cores, on this machine alone, perhaps as a container's root.
set(environment
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_plm_rsh_agent=false
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")

function(add_mpi_test name ranks program)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${program}> ${ARGN})
  # Ranks that wait for each other crawl beside other tests.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS mpi RUN_SERIAL ON)
endfunction()

foreach(ranks RANGE 1 5)
  add_mpi_test(mpi-${ranks} ${ranks} strake-mpi-tests seq auto)
endforeach()
add_mpi_test(released-mpi 3 strake-released-mpi seq cpu auto)
if(TARGET example-global-numbering)
  add_mpi_test(mpi-global-numbering 4 example-global-numbering)
endif()
if(TARGET example-shared-bundle AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # With no cache, every kernel must come from the bundle.
  add_mpi_test(mpi-shared-bundle 3 example-shared-bundle x86-64 cpu:compile=never)
  set_property(TEST mpi-shared-bundle PROPERTY ENVIRONMENT_MODIFICATION
                                               STRAKE_CACHE_DIR=set:/dev/null)
endif()
add_mpi_test(mpi-traffic 5 strake-mpi-traffic)
add_mpi_test(mpi-placement 4 strake-mpi-placement)
if(MPI_C_VERSION VERSION_GREATER_EQUAL 4)
  add_mpi_test_program(strake-mpi-sessions sessions.c)
  add_mpi_test(mpi-sessions 3 strake-mpi-sessions)
endif()

# After the program's arguments, CONFIGURATIONS is add_test's own.
add_mpi_test(large-mpi 2 strake-mpi-large CONFIGURATIONS large)
set_property(TEST large-mpi PROPERTY LABELS large)
