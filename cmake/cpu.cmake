# The cpu backend's loops are one text, compiled for each vector width and chosen at run time.
option(STRAKE_WIDE_LOOPS "On x86-64, build AVX2 and AVX-512 loops too. OFF builds sooner" ON)
set(vector backend/cpu/vector)
set(loops ${vector}/loops_baseline.c ${vector}/loops_avx2.c ${vector}/loops_avx512.c
          ${vector}/segment_loops.c backend/host/keys.c backend/host/marks.c
          backend/host/merge.c backend/host/search.c)

# They rely on constant folding and the vectoriser, so every build type optimises them.
set_property(SOURCE ${loops} APPEND PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)

if(STRAKE_WIDE_LOOPS AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_property(SOURCE ${vector}/loops.c ${vector}/loops_avx2.c ${vector}/loops_avx512.c APPEND
               PROPERTY COMPILE_DEFINITIONS STRAKE_WIDE_LOOPS)
  set_property(SOURCE ${vector}/loops_avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2)
  set_property(SOURCE ${vector}/loops_avx512.c APPEND
               PROPERTY COMPILE_OPTIONS -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()
