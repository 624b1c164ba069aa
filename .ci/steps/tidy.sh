# clang-tidy on each C and C++ file that the build compiles. It cannot read GCC's precompiled
# headers, nvcc's options, or kernel text without its generated binding.
cmake -S . -B build/tidy -DSTRAKE_BENCH=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON

# Takes a file extension, then options for clang-tidy.
tidy() {
  sed -n 's/^ *"file": "\(.*\.'"$1"'\)",\?$/\1/p' build/tidy/compile_commands.json |
    grep -vF "$PWD/build/" | sort -u |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build/tidy --quiet "${@:2}" \
      --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unknown-warning-option
}

status=0
tidy c || status=1
# CMake passes no -std where GCC's default will do, and Clang's may be older. Clang 14
# crashes on an OpenMP scan, so it skips the pragmas; Thrust still wants the macro.
tidy cpp --config-file=tests/.clang-tidy --extra-arg-before=-std=gnu++17 \
  --extra-arg=-fno-openmp --extra-arg=-D_OPENMP=201511 || status=1
exit $status
