# What a Python wheel takes from the build: the libraries and the extension, inside the package.
add_custom_target(strake_wheel)
add_dependencies(strake_wheel strake strake_python)

# A wheel cannot hold links, so the one file is named by its soname.
get_target_property(soversion strake SOVERSION)
set_target_properties(strake PROPERTIES VERSION ${soversion})
install(TARGETS strake strake_python LIBRARY DESTINATION strake NAMELINK_SKIP)

if(TARGET strake_cub)
  add_dependencies(strake_wheel strake_cub)
  install(TARGETS strake_cub LIBRARY DESTINATION strake)
endif()
