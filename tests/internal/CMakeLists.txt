add_test_program(strake-internal-tests)
target_link_libraries(strake-internal-tests PRIVATE strake_static strake_private)
target_include_directories(strake-internal-tests PRIVATE "${PROJECT_BINARY_DIR}/generated"
                                                         "${CMAKE_CURRENT_BINARY_DIR}")

# Compiled in, so that the program runs away from the checkout.
file(READ format_1.tuning format_1)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS format_1.tuning)
file(CONFIGURE OUTPUT format_1.inc CONTENT "R\"tuning(@format_1@)tuning\"\n" @ONLY)

add_shards(strake-internal-tests internal 2 "*")
