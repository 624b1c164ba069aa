# The same bits on aarch64 (under qemu), with musl, with clang, for the oldest x86-64, and whatever
# the caller's rounding. It needs the library that the test step built.
out=$PWD/build/portable
mkdir -p "$out"
export STRAKE_CACHE_DIR=$out/cache STRAKE_TUNING=none

# Takes a name, a compiler and the library's folder.
link() {
  "$2" -std=c11 -O1 -ffp-contract=off -Wall -Wextra -Werror -Iinclude tests/portable/bits.c \
    -L"$3" -Wl,-rpath,"$3" -lstrake -lm -o "$out/bits-$1"
}

# Takes a name, a compiler, and options for cmake.
build() {
  cmake -S . -B "$out/$1" -DCMAKE_C_COMPILER="$2" -DSTRAKE_WERROR=ON -DSTRAKE_CUDA=OFF \
    -DSTRAKE_TESTS=OFF -DSTRAKE_MPI=OFF -DSTRAKE_WIDE_LOOPS=OFF "${@:3}" >/dev/null
  cmake --build "$out/$1" --target strake --parallel "$(nproc)" >/dev/null
  link "$1" "$2" "$out/$1/lib"
}

same() {
  echo "-- $*"
  env "$@" | diff -u "$out/expected" -
}

link native cc "$PWD/${TEST_BUILD:-build}/lib"
"$out/bits-native" seq nearest >"$out/expected"
same "$out/bits-native" cpu down
same STRAKE_CC=clang "$out/bits-native" cpu down
same STRAKE_HOST_TARGET=x86-64 "$out/bits-native" cpu nearest

build musl musl-gcc -DCMAKE_BUILD_TYPE=None
same STRAKE_CC=musl-gcc "$out/bits-musl" cpu down

cross=aarch64-linux-gnu-gcc
qemu=(qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu)
build aarch64 $cross -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
same STRAKE_CC=$cross "${qemu[@]}" "$out/bits-aarch64" seq down
same STRAKE_CC=$cross "${qemu[@]}" "$out/bits-aarch64" cpu down

STRAKE_CC=$cross "$out/bits-native" armv8-a "$out/bundle" >/dev/null
same STRAKE_KERNELS="$out/bundle" STRAKE_CACHE_DIR=/dev/null \
  "${qemu[@]}" "$out/bits-aarch64" cpu:compile=never nearest
