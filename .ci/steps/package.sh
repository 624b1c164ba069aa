# A C99 program gets Strake by each route that docs/install.md gives.
source .ci/outside.sh
cp -r "$checkout/tests/package" consumer
cp "$checkout/examples/mpi/global_numbering.c" "$checkout/tests/plugins/tiny.c" consumer
c99=(cc -std=c99 -pedantic -Wall -Wextra -Werror)

# Takes a folder to build in, then options for cmake.
consume_with_cmake() {
  quietly cmake -S consumer -B "$@"
  quietly cmake --build "$1"
  "$1/shared"
  "$1/static"
}

echo "-- the installed tree"
install_and_move
if grep -rlIF -e "$checkout" -e "$outside/first" "$prefix"; then fail "these name a fixed path"; fi
find "$prefix/bin" "$libraries" -maxdepth 1 -type f ! -name '*.a' -exec readelf -d {} + >dynamic
if grep -E 'R(UN)?PATH' dynamic | grep -F "$checkout"; then fail "a run path is in the checkout"; fi
readelf -d "$libraries/libstrake.so" >dynamic
grep -qF 'soname: [libstrake.so.0]' dynamic || fail "the soname has changed"
if grep NEEDED dynamic | grep -vE '\[(libc|libpthread|libdl|ld-linux[^.]*)\.so'; then
  fail "the library needs more than libc"
fi
for library in libstrake.so libstrake_mpi.so; do
  echo "[$library]"
  nm --dynamic --defined-only --format=just-symbols "$libraries/$library" | LC_ALL=C sort
done | diff -u "$checkout/tests/package/exports.txt" - || fail "the exports have changed"
quietly "$prefix/bin/strake-info"
quietly "$prefix/bin/strake-tune" --help

echo "-- find_package"
consume_with_cmake found -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS=mpi

echo "-- strake_embed and strake_bundle"
cp -r "$checkout/examples" "my examples"
quietly cmake -S "my examples/bundled" -B "with bundle" -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build "with bundle"
quietly env STRAKE_POLICY=cpu:compile=never STRAKE_CACHE_DIR=/dev/null "with bundle/example-bundled"
quietly cmake -S consumer/embedding -B embedding -DCMAKE_PREFIX_PATH="$prefix" \
  -DEXAMPLE="$PWD/my examples/bundled"
quietly cmake --build embedding
quietly env STRAKE_POLICY=cpu:compile=never STRAKE_CACHE_DIR=/dev/null embedding/app

echo "-- pkg-config"
read -ra headers < <(pkg-config --cflags strake)
read -ra shared < <(pkg-config --libs strake)
read -ra static < <(pkg-config --libs --static strake)
read -ra over_mpi < <(pkg-config --cflags --libs strake-mpi)
"${c99[@]}" consumer/consumer.c "${headers[@]}" "${shared[@]}" -o shared -MD -MF included
"${c99[@]}" consumer/consumer.c "${headers[@]}" "${static[@]}" -o static
if grep -iE 'cuda|nvrtc|nvtx' <(sed "s|$outside||g" included); then fail "a CUDA header is used"; fi
LD_LIBRARY_PATH=$libraries ./shared
./static
if readelf -d static | grep libstrake; then fail "--static links the shared library"; fi
quietly "${c99[@]}" -static "$checkout/examples/squares.c" -std=c11 "${headers[@]}" "${static[@]}" -o whole
quietly ./whole
[[ $(STRAKE_POLICY=cuda ./whole 2>&1) == *-static* || ! -e $build/lib/libstrake_cub.so ]] ||
  fail "a static program tries to load the driver"
mpicc "${c99[@]:1}" -std=c11 consumer/global_numbering.c "${over_mpi[@]}" -o over-mpi
# For Open MPI: on this machine alone, perhaps as a container's root.
quietly env LD_LIBRARY_PATH="$libraries" OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
  OMPI_MCA_plm_rsh_agent=false OMPI_MCA_pml=ob1 OMPI_MCA_btl=self mpiexec -n 1 ./over-mpi

echo "-- components, and options that cannot be met"
for component in runtime development; do
  quietly cmake --install "$build" --prefix least --component $component
done
if find least | grep -E 'mpi|fortran|libstrake\.a|/bin'; then fail "these are of other components"; fi
quietly cmake -S consumer -B from-least -DCMAKE_PREFIX_PATH="$PWD/least" -DSHARED_ONLY=ON
quietly cmake --build from-least
from-least/shared
for pair in STRAKE_CUDA:CUDAToolkit STRAKE_CUB:CUDAToolkit STRAKE_MPI:MPI STRAKE_TESTS:GTest; do
  if cmake -S "$checkout" -B unmet -DSTRAKE_{CUDA,CUB,MPI,TESTS}=OFF -D"${pair%:*}"=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_"${pair#*:}"=ON >unmet.log 2>&1; then fail "${pair%:*} is ignored"; fi
  grep -q "${pair%:*} is ON, but" unmet.log || fail "$(cat unmet.log)"
done

echo "-- plugins, from the installed headers"
cc -std=c11 -shared -fPIC consumer/tiny.c "${headers[@]}" -o "$libraries/libstrake_tiny.so"
quietly "$prefix/bin/strake-info" --policy tiny
if [[ -e $build/lib/libstrake_cub.so ]]; then
  [[ -e $libraries/libstrake_cub.so ]] || fail "the cub module is not installed"
  cp -r "$checkout/backend/cub" cub
  quietly cmake -S cub -B cub/build -G 'Unix Makefiles' -DCMAKE_PREFIX_PATH="$prefix"
  quietly make -C cub/build policy.cpp.o # its kernels would take a minute
fi

echo "-- the tarball and the .deb"
quietly cpack --config "$build/CPackConfig.cmake" -B packages
mkdir tarball deb
tar -xf packages/strake-*.tar.gz -C tarball --strip-components=1
dpkg-deb --extract packages/strake_*.deb deb
[[ $(dpkg-deb --field packages/strake_*.deb Depends) == *libc6* ]] || fail "the .deb needs no libc"
rm "$libraries/libstrake_tiny.so"
files_in() { (cd "$1" && find . ! -type d | sort); }
diff <(files_in "$prefix") <(files_in tarball)
diff <(files_in "$prefix") <(files_in deb/usr)
rm -r "$prefix"
consume_with_cmake from-tarball -DCMAKE_PREFIX_PATH="$outside/tarball"
consume_with_cmake from-deb -DCMAKE_PREFIX_PATH="$outside/deb/usr"

echo "-- FetchContent"
copy_source
git -C source init --quiet --initial-branch=main
git -C source add --all
git -C source -c user.name=CI -c user.email=ci@localhost commit --quiet --message=Snapshot
consume_with_cmake fetched -DREPOSITORY="file://$outside/source"
