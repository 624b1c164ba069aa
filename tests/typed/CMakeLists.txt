foreach(language c cpp)
  add_executable(strake-typed-${language} views.${language})
  target_compile_options(strake-typed-${language} PRIVATE -pedantic)
  target_link_libraries(strake-typed-${language} PRIVATE strake::strake)
  add_test(NAME typed-${language} COMMAND strake-typed-${language})
endforeach()

add_test(NAME typed-misuse
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/misuse_test.sh" "${PROJECT_SOURCE_DIR}/include"
                 "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")

if(TARGET strake-run-example)
  add_executable(strake-typed-structs structs.c)
  target_include_directories(strake-typed-structs PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(strake-typed-structs PRIVATE strake::strake)
  foreach(spec seq cpu cuda)
    add_test(NAME typed-structs-${spec}
             COMMAND strake-run-example ${spec} $<TARGET_FILE:strake-typed-structs>)
    set_tests_properties(
      typed-structs-${spec}
      PROPERTIES ENVIRONMENT "STRAKE_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache"
                 SKIP_RETURN_CODE ${all_skipped_status})
  endforeach()
endif()
