# Tests under ASan with UBSan, and under TSan. Only the library is compiled again: it and the
# sanitizer's runtime are preloaded into the programs that the test step built.
# WIDE_LOOPS=ON adds the AVX2 and AVX-512 builds of the loops, which take minutes to compile.
built=$PWD/${TEST_BUILD:-build}
export STRAKE_CACHE_DIR=$built/tests/cache STRAKE_TEST_POLICIES="seq cpu"
export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1

# Takes the runtime, the sanitizers, and the filters for strake-tests and strake-guest-tests.
check() {
  local out=$built/$1 preload
  cmake -S . -B "$out" -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O1 -g1 -w -fsanitize=$2 -fno-sanitize-recover=all" \
    -DSTRAKE_TESTS=OFF -DSTRAKE_CUB=OFF -DSTRAKE_MPI=OFF \
    -DSTRAKE_WIDE_LOOPS="${WIDE_LOOPS:-OFF}" >/dev/null
  cmake --build "$out" --target strake >/dev/null
  echo "$1: built after $SECONDS s"
  # The loader only warns of a library that it cannot preload.
  preload=$(realpath -e "$(gcc -print-file-name="lib$1.so")" "$out/lib/libstrake.so" | paste -sd:)
  LD_PRELOAD=$preload "$built/bin/strake-tests" --gtest_brief=1 --gtest_filter="$3"
  [[ -x $built/bin/strake-guest-tests ]] || return 0
  LD_PRELOAD=$preload "$built/bin/strake-guest-tests" --gtest_brief=1 --gtest_filter="$4"
}

check asan address,undefined \
  'Sanitize*:Property.*:WarmUp*:BadInput.*:Spec.*:Policy.*:Type.*:Backend.*:Source.*:Memory.*:Allocator.*:Limit.*:Slice*' \
  'Streams.*:Captures.*:Machine.*:Pool.*:Faults.InClosing:Faults.InGrowing*:Faults.InCallsThat*' &
address=$!
STRAKE_TEST_DRAWS=100 check tsan thread \
  'Threads.Eight*:Property.BuiltIn*:WarmUp.*/cpu:Sanitize*/cpu_threads_3' 'Threads.*' &
thread=$!
status=0
wait $address || status=1
wait $thread || status=1
exit $status
