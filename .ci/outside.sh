# For the steps that use Strake as its users do, in a folder outside the checkout. They share the
# test step's build.
checkout=$PWD
build=$checkout/${TEST_BUILD:-build}
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
unset CPATH C_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH PYTHONPATH STRAKE_LIBRARY
export STRAKE_CACHE_DIR=$outside/cache
CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CMAKE_BUILD_PARALLEL_LEVEL
cd "$outside"

fail() {
  echo "$*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$outside/log" 2>&1 || fail "$(cat "$outside/log")"$'\n'"failed: $*"
}

# Installs, and then moves the tree to $prefix.
install_and_move() {
  [[ -e $build/CMakeCache.txt ]] || fail "there is no build in $build; run the test step first"
  quietly cmake --install "$build" --prefix "$outside/first"
  prefix=$outside/moved
  mv "$outside/first" "$prefix"
  libraries=$(dirname "$(find "$prefix" -name libstrake.so)")
  export PKG_CONFIG_PATH=$libraries/pkgconfig
}

# Copies the checkout's files, with any uncommitted changes, to $outside/source.
copy_source() {
  mkdir "$outside/source"
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null --ignore-failed-read -T - -c | tar -C "$outside/source" -x
}
