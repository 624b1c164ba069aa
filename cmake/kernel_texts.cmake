# strake_embed_kernels(target): compiles the kernel files and tuning tables into the target as
# strings, declared in a generated "embedded.h".
#   backend/cuda/kernels/scan.cu -> strake_text_cuda_scan
#   include/strake/source.h      -> strake_text_source_helpers
#   tuning/tables/*              -> strake_table_files, pairs of name and text, ending with NULL
# strake_build_id is the version, and a hash of all the library's sources.

include("${CMAKE_CURRENT_LIST_DIR}/embed.cmake")

function(strake_kernel_symbol file result)
  string(REGEX REPLACE "^backend/([a-z]+)/kernels/([a-z0-9_]+)\\..*" "strake_text_\\1_\\2" symbol
                       "${file}")
  string(REPLACE "include/strake/source.h" strake_text_source_helpers symbol "${symbol}")
  set(${result} ${symbol} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE AND VERSION)
  foreach(file IN LISTS SOURCES)
    file(SHA256 "${ROOT}/${file}" hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 hash "${hashes}")
  string(SUBSTRING ${hash} 0 16 hash)
  file(WRITE "${OUTPUT}" "const char strake_build_id[] = \"${VERSION}-${hash}\";\n")
  return()
elseif(CMAKE_SCRIPT_MODE_FILE)
  set(source "#include \"embedded.h\"\n")
  foreach(file IN LISTS KERNELS)
    file(READ "${ROOT}/${file}" text)
    strake_c_string("#line 1 \"${file}\"\n${text}" bytes)
    strake_kernel_symbol(${file} symbol)
    string(APPEND source "const char ${symbol}[] = ${bytes};\n")
  endforeach()
  foreach(file IN LISTS TABLES)
    file(READ "${ROOT}/${file}" text)
    strake_c_string("${text}" bytes)
    string(APPEND tables "\"${file}\", (const char[])${bytes},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${source}const char *const strake_table_files[] = {${tables}0};\n")
  return()
endif()

function(strake_embed_kernels target)
  file(GLOB kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" backend/*/kernels/*)
  list(APPEND kernels include/strake/source.h)
  file(GLOB tables CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" tuning/tables/*)
  set(folder "${PROJECT_BINARY_DIR}/generated")
  set(header "extern const char *const strake_table_files[];\nextern const char strake_build_id[];\n")
  foreach(file IN LISTS kernels)
    strake_kernel_symbol(${file} symbol)
    string(APPEND header "extern const char ${symbol}[];\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/embedded.h" CONTENT "${header}")
  add_custom_command(
    OUTPUT "${folder}/embedded.c"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DKERNELS=${kernels}"
            "-DTABLES=${tables}" "-DOUTPUT=${folder}/embedded.c" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${kernels} ${tables} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding kernels and tuning tables"
    VERBATIM)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" algorithms/*.[ch]
       backend/*.[ch] policy/*.[ch] tuning/*.[ch])
  list(APPEND sources ${kernels} ${tables})
  add_custom_command(
    OUTPUT "${folder}/build_id.c"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DSOURCES=${sources}"
            "-DVERSION=${PROJECT_VERSION}" "-DOUTPUT=${folder}/build_id.c" -P
            "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${sources} include/strake/version.h
    VERBATIM)
  target_sources(${target} PRIVATE "${folder}/embedded.c" "${folder}/build_id.c")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
