# strake._core, on the stable ABI of Python 3.10. It lies beside the library, here and in a wheel.
if(SKBUILD)
  set(need REQUIRED)
endif()
find_package(Python 3.10 QUIET ${need} COMPONENTS Interpreter Development.Module)
message(STATUS "Strake Python extension: ${Python_FOUND}")
if(NOT Python_FOUND OR (CMAKE_CROSSCOMPILING AND NOT SKBUILD))
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
add_library(strake_python MODULE ${sources})
target_include_directories(strake_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_compile_definitions(strake_python PRIVATE Py_LIMITED_API=0x030A0000)
# A warm call makes about a hundred calls of Python's functions.
target_compile_options(strake_python PRIVATE -fno-plt)
target_link_libraries(strake_python PRIVATE strake::strake)
set_target_properties(strake_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                                               C_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN)
