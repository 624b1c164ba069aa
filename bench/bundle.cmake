# Another machine may lack these libraries, or have other versions.
set_property(TARGET strake-bench APPEND PROPERTY BUILD_RPATH "$ORIGIN")
foreach(library benchmark::benchmark TBB::tbb hwy::hwy_contrib hwy::hwy)
  if(NOT TARGET ${library})
    continue()
  endif()
  get_target_property(type ${library} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    add_custom_command(
      TARGET strake-bench POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:${library}>"
              "$<TARGET_FILE_DIR:strake-bench>/$<TARGET_SONAME_FILE_NAME:${library}>")
  endif()
endforeach()
