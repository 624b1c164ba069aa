# The benchmark builds without a warning.
cmake -S . -B build/with-bench -DSTRAKE_BENCH=ON -DSTRAKE_TESTS=OFF -DSTRAKE_WERROR=ON \
  -DSTRAKE_CUB=OFF -DSTRAKE_MPI=OFF -DSTRAKE_WIDE_LOOPS=OFF -DCMAKE_BUILD_TYPE=None \
  -DSTRAKE_BENCH_UNITY=ON
cmake --build build/with-bench --target strake-bench strake-bench-startup --parallel "$(nproc)"
