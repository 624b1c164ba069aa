# clang-tidy on each C and C++ file that the build compiles. It cannot read GCC's precompiled
# headers, nvcc's options, or kernel text without its generated binding.
cmake -S . -B build/tidy -DSTRAKE_BENCH=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON

# Takes a file extension and a configuration.
tidy() {
  sed -n 's/^ *"file": "\(.*\.'"$1"'\)",\?$/\1/p' build/tidy/compile_commands.json |
    grep -vF "$PWD/build/" | sort -u |
    xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build/tidy --quiet --config-file="$2" \
      --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unknown-warning-option
}

status=0
tidy c .clang-tidy || status=1
tidy cpp tests/.clang-tidy || status=1
exit $status
