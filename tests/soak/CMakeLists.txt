add_executable(strake-soak soak.c batch.c)
target_compile_definitions(strake-soak PRIVATE _GNU_SOURCE STRAKE_HAVE_CUDA=$<BOOL:${STRAKE_HAVE_CUDA}>
                                               SKIPPED_STATUS=${all_skipped_status})
target_link_libraries(strake-soak PRIVATE strake::strake Threads::Threads)

set(runs "cpu:threads=3 20000")
if(STRAKE_HAVE_CUDA)
  target_link_libraries(strake-soak PRIVATE CUDA::cudart_static)
  list(APPEND runs "cuda 100000")
endif()
foreach(run IN LISTS runs)
  separate_arguments(run)
  string(REGEX MATCH "^[a-z]+" backend "${run}")
  add_test(NAME soak-${backend} COMMAND strake-soak ${run})
  # Alone, since other processes' device memory would count as growth.
  set_tests_properties(
    soak-${backend} PROPERTIES ENVIRONMENT "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache"
                               LABELS soak RUN_SERIAL ON SKIP_RETURN_CODE ${all_skipped_status})
endforeach()
