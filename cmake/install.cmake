# What `cmake --install` copies. Each file finds the others by a relative path, so the tree can be
# moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/strake")
set(fortran_folder "${CMAKE_INSTALL_DATADIR}/strake/fortran")

# `lines` are those that say how to link.
function(strake_install_pkg_config name component description lines)
  set(here "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH include_folder "${here}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  file(RELATIVE_PATH data_folder "${here}" "${CMAKE_INSTALL_FULL_DATADIR}")
  string(REPLACE "-mpi" "_mpi" library ${name})
  string(REPLACE "-shared" "" library ${library})
  configure_file("${PROJECT_SOURCE_DIR}/cmake/strake.pc.in" ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig"
          COMPONENT ${component})
endfunction()

install(TARGETS strake EXPORT strake LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/strake DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}" COMPONENT development)
install(EXPORT strake NAMESPACE strake:: FILE strake-targets.cmake DESTINATION "${config_folder}"
        COMPONENT development)

# Exported apart, since CMake refuses a package that lacks a file of one of its targets.
set(archive "")
if(STRAKE_STATIC)
  install(TARGETS strake_static EXPORT strake-static ARCHIVE COMPONENT static
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT strake-static NAMESPACE strake:: FILE strake-static-targets.cmake
          DESTINATION "${config_folder}" COMPONENT static)
  set(archive "Libs.private: -L\${libdir} -l:libstrake.a -pthread -ldl -Wl,--as-needed")
endif()

# --static only adds to a file's Libs. For the archive to come first, -lstrake is in another file.
strake_install_pkg_config(strake development "${PROJECT_DESCRIPTION}"
                          "Requires: strake-shared\n${archive}")
strake_install_pkg_config(strake-shared development "Strake's shared library"
                          "Cflags: -I\${includedir}\nLibs: -L\${libdir} -lstrake")

file(RELATIVE_PATH tools_to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_property(TARGET strake-info strake-tune APPEND
             PROPERTY INSTALL_RPATH "$ORIGIN/${tools_to_libraries}")
install(TARGETS strake-info strake-tune COMPONENT tools)

# The library looks for plugins in its own folder.
if(TARGET strake_cub)
  install(TARGETS strake_cub LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT cub)
endif()

# Exported apart, so that only its users need MPI.
if(TARGET strake_mpi)
  set_property(TARGET strake_mpi APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  install(TARGETS strake_mpi EXPORT strake-mpi COMPONENT mpi)
  install(DIRECTORY bindings/mpi/include/strake DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
          COMPONENT mpi)
  install(EXPORT strake-mpi NAMESPACE strake:: FILE strake-mpi-targets.cmake
          DESTINATION "${config_folder}" COMPONENT mpi)
  strake_install_pkg_config(strake-mpi mpi "Strake's scan, reduce and sort over MPI ranks"
                            "Requires: strake-shared\nLibs: -L\${libdir} -lstrake_mpi")
endif()

install(DIRECTORY bindings/fortran/ DESTINATION "${fortran_folder}" COMPONENT fortran)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/strake" RENAME copyright
        COMPONENT runtime)
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/strake" COMPONENT documentation)

configure_package_config_file(cmake/strake-config.cmake.in strake-config.cmake
                              INSTALL_DESTINATION "${config_folder}"
                              PATH_VARS fortran_folder CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(strake-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/strake-config.cmake"
              "${PROJECT_BINARY_DIR}/strake-config-version.cmake" cmake/embed.cmake
              cmake/bundle_maker.c DESTINATION "${config_folder}" COMPONENT development)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
