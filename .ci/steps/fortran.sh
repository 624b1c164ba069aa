# The installed Fortran module: its tests through CMake, and its example through pkg-config.
source .ci/outside.sh
install_and_move
strict=(-std=f2008 -pedantic -Wall -Wextra -Werror)

# Optimised, since that is when a compiler acts on what it assumes about addresses.
cp -r "$checkout/tests/fortran" tests
FFLAGS="${strict[*]} -O2" quietly cmake -S tests -B tests/build -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build tests/build
tests/build/module-test
tests/build/released-test

read -ra options < <(pkg-config --libs strake)
gfortran "${strict[@]}" -fcheck=all "$(pkg-config --variable=fortran_source strake)" \
  "$checkout/examples/fortran/running_sum.f90" "${options[@]}" -o running-sum
LD_LIBRARY_PATH=$libraries ./running-sum
