# The benchmark builds without a warning.
cmake -S . -B build/with-bench -DSTRAKE_BENCH=ON -DSTRAKE_TESTS=OFF -DSTRAKE_WERROR=ON \
  -DSTRAKE_CUB=OFF
cmake --build build/with-bench --parallel "$(nproc)"
