# The cpu backend's loops are one text, compiled for each vector width and chosen at run time.
# They rely on constant folding and the vectoriser, so every build type optimises them.
set(loops backend/cpu/loops_baseline.c backend/cpu/loops_avx2.c backend/cpu/loops_avx512.c)
set_property(SOURCE ${loops} APPEND PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_property(SOURCE backend/cpu/loops_avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2)
  set_property(SOURCE backend/cpu/loops_avx512.c APPEND
               PROPERTY COMPILE_OPTIONS -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()
set_property(SOURCE backend/cpu/segment_loops.c APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
