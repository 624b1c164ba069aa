add_executable(strake-mpi-tests main.c bits.c errors.c traffic.c)
target_link_libraries(strake-mpi-tests PRIVATE strake::mpi)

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
