# It sees only Strake's public headers.
add_library(strake_mpi SHARED algebra.c arguments.c blocks.c exchange.c group.c part.c scan.c)
add_library(strake::mpi ALIAS strake_mpi)
target_include_directories(strake_mpi
                           PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(strake_mpi PUBLIC strake MPI::MPI_C PRIVATE Threads::Threads)
get_target_property(soversion strake SOVERSION)
set_target_properties(strake_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${soversion}
                                            C_VISIBILITY_PRESET hidden EXPORT_NAME mpi)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(example-global-numbering "${PROJECT_SOURCE_DIR}/examples/mpi/global_numbering.c")
  target_link_libraries(example-global-numbering PRIVATE strake::mpi)
endif()
