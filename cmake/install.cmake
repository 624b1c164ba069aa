# What `cmake --install` copies. Each file finds the others by a relative path, so the tree can be
# moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/strake")
set(fortran_folder "${CMAKE_INSTALL_DATADIR}/strake/fortran")

function(strake_install_pkg_config name description requires private_libraries)
  set(here "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH include_folder "${here}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(RELATIVE_PATH data_folder "${here}" "${CMAKE_INSTALL_FULL_DATADIR}")
  string(REPLACE "-" "_" library ${name})
  configure_file("${PROJECT_SOURCE_DIR}/cmake/strake.pc.in" ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

install(TARGETS strake strake_static EXPORT strake INCLUDES
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/strake DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT strake NAMESPACE strake:: FILE strake-targets.cmake DESTINATION "${config_folder}")
strake_install_pkg_config(strake "${PROJECT_DESCRIPTION}" "" "-pthread -ldl")

file(RELATIVE_PATH tools_to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET strake-info strake-tune APPEND
             PROPERTY INSTALL_RPATH "$ORIGIN/${tools_to_libraries}")
install(TARGETS strake-info strake-tune)

# The library looks for plugins in its own folder.
if(TARGET strake_cub)
  install(TARGETS strake_cub LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()

# Exported apart, so that only its users need MPI.
if(TARGET strake_mpi)
  set_property(TARGET strake_mpi APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  install(TARGETS strake_mpi EXPORT strake-mpi)
  install(DIRECTORY bindings/mpi/include/strake DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT strake-mpi NAMESPACE strake:: FILE strake-mpi-targets.cmake
          DESTINATION "${config_folder}")
  strake_install_pkg_config(strake-mpi "Strake's scan and reduce over MPI ranks" strake "")
endif()

install(DIRECTORY bindings/fortran/ DESTINATION "${fortran_folder}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/strake" RENAME copyright)
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/strake")

configure_package_config_file(cmake/strake-config.cmake.in strake-config.cmake
                              INSTALL_DESTINATION "${config_folder}"
                              PATH_VARS fortran_folder CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(strake-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/strake-config.cmake"
              "${PROJECT_BINARY_DIR}/strake-config-version.cmake" cmake/embed.cmake
              cmake/bundle_maker.c DESTINATION "${config_folder}")

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
