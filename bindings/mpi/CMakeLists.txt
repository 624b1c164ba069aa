# It sees only Strake's public headers.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(strake_mpi SHARED ${sources})
add_library(strake::mpi ALIAS strake_mpi)
target_include_directories(strake_mpi
                           PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(strake_mpi PUBLIC strake MPI::MPI_C PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(strake_mpi PRIVATE _GNU_SOURCE)
get_target_property(soversion strake SOVERSION)
set_target_properties(strake_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${soversion}
                                            C_VISIBILITY_PRESET hidden EXPORT_NAME mpi)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(example-global-numbering "${PROJECT_SOURCE_DIR}/examples/mpi/global_numbering.c")
  target_link_libraries(example-global-numbering PRIVATE strake::mpi)
  add_executable(example-shared-bundle "${PROJECT_SOURCE_DIR}/examples/mpi/shared_bundle.c")
  target_link_libraries(example-shared-bundle PRIVATE strake::mpi)
  # Here, since it needs nothing that the other benchmarks do.
  add_executable(strake-bench-mpi "${PROJECT_SOURCE_DIR}/bench/mpi.c")
  target_link_libraries(strake-bench-mpi PRIVATE strake::mpi)
  target_compile_definitions(strake-bench-mpi PRIVATE _GNU_SOURCE)
endif()
