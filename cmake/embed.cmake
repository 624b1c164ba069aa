# strake_embed(target): compiles the kernel files and tuning tables into the target as strings,
# declared in a generated "embedded.h".
#   backend/cuda/kernels/scan.cu -> strake_text_cuda_scan
#   tuning/tables/*              -> strake_table_files, pairs of name and text, ending with NULL

function(strake_c_string text result)
  string(HEX "${text}" digits)
  string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${digits}")
  set(${result} "{${bytes}0}" PARENT_SCOPE)
endfunction()

function(strake_kernel_symbol file result)
  string(REGEX REPLACE "^backend/([a-z]+)/kernels/([a-z0-9_]+)\\..*" "strake_text_\\1_\\2" symbol
                       "${file}")
  set(${result} ${symbol} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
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

function(strake_embed target)
  file(GLOB kernels CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" backend/*/kernels/*)
  file(GLOB tables CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" tuning/tables/*)
  set(folder "${PROJECT_BINARY_DIR}/generated")
  set(header "extern const char *const strake_table_files[];\n")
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
  target_sources(${target} PRIVATE "${folder}/embedded.c")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
