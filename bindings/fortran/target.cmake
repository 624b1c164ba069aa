# strake::fortran, for projects that have enabled Fortran. A compiled module suits only the compiler
# that made it, so each project compiles its own.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET strake_fortran)
  add_library(strake_fortran STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/strake.F90")
  add_library(strake::fortran ALIAS strake_fortran)
  set_target_properties(
    strake_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/strake_modules"
                              POSITION_INDEPENDENT_CODE ON)
  target_include_directories(strake_fortran PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/strake_modules")
  target_link_libraries(strake_fortran PUBLIC strake::strake)
endif()
