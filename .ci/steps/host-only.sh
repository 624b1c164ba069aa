# The library as it builds with no CUDA Toolkit, under the program that the test step built.
cmake -S . -B build/host-only -DSTRAKE_CUDA=OFF -DSTRAKE_TESTS=OFF -DSTRAKE_WERROR=ON \
  -DSTRAKE_WIDE_LOOPS=OFF -DCMAKE_BUILD_TYPE=None
cmake --build build/host-only --parallel "$(nproc)"
LD_LIBRARY_PATH=build/host-only/lib STRAKE_CACHE_DIR=build/tests/cache \
  STRAKE_TEST_POLICIES="seq cpu" \
  build/bin/strake-tests --gtest_brief=1 --gtest_filter='Spec.*:FromC.*'
