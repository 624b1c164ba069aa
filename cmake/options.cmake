# A part of the build that needs something else. ON requires it, and AUTO builds it if it can.
function(strake_optional_part name default description)
  if(NOT DEFINED ${name})
    set(${name} ${default} CACHE STRING "${description}: ON, OFF, or AUTO if it can be")
  endif()
endfunction()

# Takes a part that was not turned off, and what it lacks.
function(strake_leave_out name lack)
  string(TOUPPER "${${name}}" setting)
  if(NOT setting STREQUAL AUTO)
    message(FATAL_ERROR "${name} is ${${name}}, but ${lack}. Provide it, or set ${name} to AUTO or OFF.")
  endif()
  message(STATUS "${name}: left out, since ${lack}")
endfunction()
