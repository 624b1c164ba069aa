file(GLOB cells CONFIGURE_DEPENDS *.cu)
file(GLOB peers CONFIGURE_DEPENDS peers/*.cu)

# Most of each file's time goes to its headers.
option(STRAKE_BENCH_UNITY "Compile the GPU cells and peers as one file each, for few cores" OFF)
if(STRAKE_BENCH_UNITY)
  foreach(group cells peers)
    list(TRANSFORM ${group} REPLACE ".+" "#include \"\\0\"\n")
    string(CONCAT includes ${${group}})
    set(${group} "${CMAKE_CURRENT_BINARY_DIR}/all_${group}.cu")
    file(CONFIGURE OUTPUT "${${group}}" CONTENT "${includes}")
  endforeach()
endif()

# The toolkit's CCCL races too, unless it is too old for the peers or the same as the given one.
set(cccls toolkit)
if(given_cccl)
  if(toolkit_cccl_version LESS 200800 OR toolkit_cccl_version EQUAL given_cccl_version)
    set(cccls "")
  endif()
  list(APPEND cccls given)
endif()
list(LENGTH cccls copies)

function(add_gpu_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE bench_common CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_compile_definitions(${target} PRIVATE BENCH_CCCL_COPIES=${copies})
  set(nvcc_options --extended-lambda -Xcompiler=-Wall,-Wextra)
  # A newer CCCL may deprecate what an older one needs.
  if(STRAKE_WERROR AND NOT target STREQUAL bench_peers_given)
    list(APPEND nvcc_options -Werror=all-warnings)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
  target_link_libraries(strake-bench PRIVATE ${target})
endfunction()

add_gpu_objects(bench_gpu buffer.cpp ${cells})
foreach(cccl IN LISTS cccls)
  list(FIND cccls ${cccl} copy)
  add_gpu_objects(bench_peers_${cccl} ${peers})
  target_compile_definitions(bench_peers_${cccl} PRIVATE BENCH_CCCL_COPY=${copy})
endforeach()

if(given_cccl)
  # nvcc finds the toolkit's CCCL by itself, and only -I comes before that.
  target_include_directories(bench_peers_given BEFORE PRIVATE ${given_cccl})
  # CUB and Thrust put their version in their symbols. libcu++ does not, so the linker would mix the
  # two versions' inline functions. __4 is its inline namespace, which CUB also names outright.
  target_compile_definitions(bench_peers_given PRIVATE __4=given_cccl)
endif()
