# `cpack` in the build folder makes a .tar.gz, and a .deb where Debian's tools are.
set(CPACK_GENERATOR TGZ)
find_program(STRAKE_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(STRAKE_DPKG_SHLIBDEPS)
if(STRAKE_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "The Strake project" CACHE STRING "The maintainer that packages name")
set(CPACK_PACKAGE_VENDOR "The Strake project")
set(CPACK_PACKAGE_DESCRIPTION "Sort, scan, reduce and Thrust's other algorithms, on the CPU or an
NVIDIA GPU. Holds the libraries, the headers and the tools.")
set(CPACK_PACKAGE_FILE_NAME "strake-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# The host backends compile users' source at run time.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev")
include(CPack)
