# The benchmark builds without a warning.
cmake -S . -B build/with-bench -DSTRAKE_BENCH=ON -DSTRAKE_TESTS=OFF -DSTRAKE_WERROR=ON \
  -DSTRAKE_CUB=OFF -DSTRAKE_MPI=OFF -DSTRAKE_WIDE_LOOPS=OFF -DCMAKE_BUILD_TYPE=None \
  -DSTRAKE_BENCH_UNITY=ON
cmake --build build/with-bench --target strake-bench strake-bench-startup --parallel "$(nproc)"

# So do the calls that <strake/thrust.hpp> leaves to Thrust's CUDA system.
nvcc=$(sed -n 's/^CUDAToolkit_NVCC_EXECUTABLE:.*=//p' build/with-bench/CMakeCache.txt)
[[ ! -x $nvcc ]] || "$nvcc" -std=c++17 -arch=compute_90 ${CUDAFLAGS:-} -Werror=all-warnings -Iinclude \
  -Itests -x cu -c tests/thrust/left_test.cpp -o build/with-bench/left_test.o
