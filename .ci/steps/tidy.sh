# clang-tidy on each C and C++ file that the build compiles. It cannot read GCC's precompiled
# headers, nvcc's options, or kernel text without its generated binding.
cmake -S . -B build/tidy -DSTRAKE_BENCH=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON

# Takes a file extension, then options for clang-tidy.
tidy() {
  sed -n 's/^ *"file": "\(.*\.'"$1"'\)",\?$/\1/p' build/tidy/compile_commands.json |
    grep -vF "$PWD/build/" | grep -v '_test\.cpp$' | sort -u |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build/tidy --quiet "${@:2}" \
      --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unknown-warning-option
}

# GoogleTest's headers take seconds to walk, so the test files are read as one, each in a
# namespace of its own. The shared headers come first, to stay outside those.
tidy_tests() {
  local files headers file count=0 all=build/tidy/all_tests.cpp
  mapfile -t files < <(sed -n 's/^ *"file": "\(.*_test\.cpp\)",\?$/\1/p' build/tidy/compile_commands.json)
  mapfile -t headers < <(git grep -l 'namespace strake_test' 'tests/*.h')
  {
    for file in "${headers[@]}"; do
      if grep -qF "${file##*/}\"" "${files[@]}"; then echo "#include \"$PWD/$file\""; fi
    done
    for file in "${files[@]}"; do
      printf '#define strake_test strake_test::file%d\n#include "%s"\n#undef strake_test\n' $((++count)) "$file"
    done
  } >$all
  read -ra options < <(grep '"command".*_test\.cpp' build/tidy/compile_commands.json |
    grep -oP '(?<= )(-I|-isystem |-D)[^ \\]+(?= )' | sort -u | paste -sd' ')
  clang-tidy --quiet --config-file=tests/.clang-tidy $all -- -std=c++17 -Wall -Wextra "${options[@]}"
}

status=0
tidy c || status=1
# CMake passes no -std where GCC's default will do, and Clang's may be older. Clang 14
# crashes on an OpenMP scan, so it skips the pragmas; Thrust still wants the macro.
tidy cpp --config-file=tests/.clang-tidy --extra-arg-before=-std=gnu++17 \
  --extra-arg=-fno-openmp --extra-arg=-D_OPENMP=201511 || status=1
tidy_tests || status=1
exit $status
