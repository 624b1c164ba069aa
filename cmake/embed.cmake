# For programs that use Strake:
#
#   strake_embed(target [BASE_DIRECTORY folder] header...)
#     Lets `source` include each header, by its path from the folder (default: the current one).
#
#   strake_bundle(target TARGETS sm_90 x86-64-v3 ... FUNCTION name SOURCES file...)
#     Builds a program from the files, with the target's settings and embedded headers, and has it
#     call `strake_status name(strake_policy *)` on a compiler policy. Links that bundle in.

cmake_policy(VERSION 3.20)

function(strake_c_bytes digits result)
  string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${digits}")
  set(${result} "{${bytes}0}" PARENT_SCOPE)
endfunction()

function(strake_c_string text result)
  string(HEX "${text}" digits)
  strake_c_bytes("${digits}" bytes)
  set(${result} "${bytes}" PARENT_SCOPE)
endfunction()

# Writes a file of the C that C++ also accepts, and sets `result` to its path.
function(strake_generate target stem text result)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("C" IN_LIST languages)
    set(path "${CMAKE_CURRENT_BINARY_DIR}/strake-${target}/${stem}.c")
  elseif("CXX" IN_LIST languages)
    set(path "${CMAKE_CURRENT_BINARY_DIR}/strake-${target}/${stem}.cpp")
  else()
    message(FATAL_ERROR "strake_embed and strake_bundle need the C or CXX language enabled.")
  endif()
  file(WRITE "${path}.new" "${text}")
  configure_file("${path}.new" "${path}" COPYONLY)
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Adds a file whose statements run before main, and before most other constructors.
function(strake_add_constructor target name declarations statements result)
  string(SHA256 hash "${target} ${name}")
  string(SUBSTRING ${hash} 0 16 hash)
  set(symbol strake_constructor_${hash})
  strake_generate(${target} ${symbol} "#include <strake/strake.h>
#define SYMBOL(suffix) \"${symbol}\" suffix
${declarations}
__attribute__((constructor(1000))) void ${symbol}(void) __asm__(SYMBOL(\"\"));
void ${symbol}(void) { ${statements} }
" path)
  target_sources(${target} PRIVATE "${path}")
  set_property(SOURCE "${path}" DIRECTORY . TARGET_DIRECTORY ${target}
               PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    # Nothing calls it, so the linker would leave it in the archive.
    target_link_options(${target} INTERFACE "LINKER:-u,${symbol}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

function(strake_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" BASE_DIRECTORY "")
  if(NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "strake_embed(${target}) names no header.")
  endif()
  get_filename_component(base "./${given_BASE_DIRECTORY}" ABSOLUTE)
  if(IS_ABSOLUTE "${given_BASE_DIRECTORY}")
    set(base "${given_BASE_DIRECTORY}")
  endif()
  foreach(header IN LISTS given_UNPARSED_ARGUMENTS)
    get_filename_component(path "${header}" ABSOLUTE)
    if(NOT EXISTS "${path}")
      get_filename_component(path "${header}" ABSOLUTE BASE_DIR "${base}")
    endif()
    file(RELATIVE_PATH name "${base}" "${path}")
    if(NOT EXISTS "${path}" OR name MATCHES "^\\.\\./|[\"<>\\\\]")
      message(FATAL_ERROR "strake_embed: no file under ${base} can be included as ${header}.")
    endif()
    file(SIZE "${path}" size)
    if(size GREATER 1048576)
      message(FATAL_ERROR "strake_embed: ${path} is past the limit of 1048576 bytes.")
    endif()
    file(READ "${path}" digits HEX)
    if(digits MATCHES "^(fffe|feff|00|..00)")
      message(FATAL_ERROR "strake_embed: ${path} is in UTF-16; save it as UTF-8.")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    strake_c_string("${name}" name_bytes)
    strake_c_bytes("${digits}" text_bytes)
    strake_add_constructor(
      ${target} "${name}" "static const char name[] = ${name_bytes}, text[] = ${text_bytes};"
      "strake_header_define(name, text);" generated)
    set_property(TARGET ${target} APPEND PROPERTY STRAKE_EMBEDDED "${generated}")
  endforeach()
endfunction()

function(strake_bundle target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" FUNCTION "TARGETS;SOURCES")
  if(NOT given_TARGETS OR NOT given_SOURCES OR given_UNPARSED_ARGUMENTS
     OR NOT given_FUNCTION MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "Usage: strake_bundle(target TARGETS name... FUNCTION name SOURCES file...)")
  endif()
  get_target_property(libraries ${target} LINK_LIBRARIES)
  if(NOT libraries)
    message(FATAL_ERROR "Link ${target} to Strake before strake_bundle(${target}).")
  endif()
  set(maker ${target}-bundle-${given_FUNCTION})
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle_maker.c" text)
  string(LENGTH ${given_FUNCTION} length)
  strake_generate(${target} ${maker} "#define IN_C \"${given_FUNCTION}\"
#define IN_CXX \"_Z${length}${given_FUNCTION}P13strake_policy\"
${text}" main)
  add_executable(${maker} EXCLUDE_FROM_ALL "${main}" ${given_SOURCES}
                          $<TARGET_PROPERTY:${target},STRAKE_EMBEDDED>)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES
                   LINK_OPTIONS LINK_DIRECTORIES)
    set_property(TARGET ${maker} APPEND PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()
  set_property(TARGET ${maker} PROPERTY UNITY_BUILD OFF)
  target_link_libraries(${maker} PRIVATE
                        "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},LINK_LIBRARIES>>")

  set(bundle "${CMAKE_CURRENT_BINARY_DIR}/strake-${target}/${given_FUNCTION}.bundle")
  list(JOIN given_TARGETS "," targets)
  add_custom_command(OUTPUT "${bundle}" COMMAND ${maker} "${targets}" "${bundle}" DEPENDS ${maker}
                     COMMENT "Compiling the kernels of ${target} for ${targets}" VERBATIM)

  # The path is a string to the assembler, inside a string to the compiler.
  string(REGEX REPLACE "([\\\\\"])" "\\\\\\\\\\\\\\1" quoted "${bundle}")
  string(CONFIGURE [[
__asm__(".pushsection .rodata\n"
        ".globl " SYMBOL("_start,") SYMBOL("_end\n") ".hidden " SYMBOL("_start,") SYMBOL("_end\n")
        SYMBOL("_start:\n") ".incbin \"@quoted@\"\n" SYMBOL("_end:\n") ".popsection");
extern const char start[] __asm__(SYMBOL("_start")), end[] __asm__(SYMBOL("_end"));]]
                   declarations @ONLY)
  strake_add_constructor(${target} "bundle ${given_FUNCTION}" "${declarations}"
                         "strake_kernels_load(start, (uintptr_t)end - (uintptr_t)start);" generated)
  set_property(SOURCE "${generated}" TARGET_DIRECTORY ${target} APPEND
               PROPERTY OBJECT_DEPENDS "${bundle}")
  add_custom_target(${maker}-run DEPENDS "${bundle}")
  add_dependencies(${target} ${maker}-run)
endfunction()
