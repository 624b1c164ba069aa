# strake-bench already looks in lib/ for Strake. Other machines may lack these, or have other
# versions.
foreach(library benchmark::benchmark TBB::tbb)
  if(NOT TARGET ${library})
    continue()
  endif()
  get_target_property(type ${library} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    add_custom_command(
      TARGET strake-bench POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "$<TARGET_FILE:${library}>"
              "$<TARGET_FILE_DIR:strake>/$<TARGET_SONAME_FILE_NAME:${library}>")
  endif()
endforeach()
