# strake::fortran and strake::mpi_fortran, for projects that have enabled Fortran. A compiled module
# suits only the compiler that made it, so each project compiles its own.

# The name that users link is an imported target. So a library of theirs can be exported, and its
# own users get the module again from find_package(strake).
function(strake_add_fortran_module name source)
  if(NOT CMAKE_Fortran_COMPILER_LOADED OR TARGET strake_${name})
    return()
  endif()
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/strake_modules")
  file(MAKE_DIRECTORY "${modules}") # CMake checks an imported target's folders before it builds
  add_library(strake_${name} STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${source}")
  set_target_properties(strake_${name} PROPERTIES Fortran_MODULE_DIRECTORY "${modules}"
                                                  POSITION_INDEPENDENT_CODE ON)
  target_include_directories(strake_${name} PUBLIC "${modules}")
  # The project's own code may keep to an earlier standard.
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    target_compile_options(strake_${name} PRIVATE -std=f2018)
  endif()
  target_link_libraries(strake_${name} PUBLIC ${ARGN})
  add_library(strake::${name} INTERFACE IMPORTED GLOBAL)
  set_target_properties(strake::${name} PROPERTIES INTERFACE_LINK_LIBRARIES strake_${name})
endfunction()

strake_add_fortran_module(fortran strake.F90 strake::strake)
# Within Strake's own build. An installed Strake has it as a component.
if(TARGET strake_mpi)
  strake_add_fortran_module(mpi_fortran strake_mpi.F90 strake_fortran strake_mpi)
endif()
