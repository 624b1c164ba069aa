# Turns docs/from-thrust.md into C for from_thrust.c: its shorthand, and a ROW for each table row.
# A row that does not fit the pattern stays as Markdown, and so fails to compile.
function(add_from_thrust_rows target)
  set(page "${PROJECT_SOURCE_DIR}/docs/from-thrust.md")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  file(READ "${page}" text)

  string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
  file(CONFIGURE OUTPUT "${folder}/from_thrust_shorthand.h" CONTENT "@CMAKE_MATCH_1@" @ONLY)

  # CMake would take C's semicolons for the separators of a list.
  string(REPLACE ";" "<semicolon>" text "${text}")
  string(REGEX MATCHALL "\n\\| `[^\n]*" rows "${text}")
  string(REPLACE ";" "" rows "${rows}")
  string(REPLACE "<semicolon>" ";" rows "${rows}")
  string(REGEX REPLACE "\n\\| ([^|\n]+) \\| `([^`\n]+)` \\| `?([^`|\n]*)`? ?\\| ([^|\n]+) \\|"
                       "ROW(\"\\1\", \"\\3\", \"\\4\", \\2)\n" rows "${rows}")
  file(CONFIGURE OUTPUT "${folder}/from_thrust_rows.h" CONTENT "@rows@" @ONLY)

  target_sources(${target} PRIVATE from_thrust.c)
  set_source_files_properties(from_thrust.c PROPERTIES INCLUDE_DIRECTORIES "${folder}")
endfunction()
