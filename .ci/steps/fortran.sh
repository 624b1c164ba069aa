# The installed Fortran modules: their tests through CMake, and their examples through pkg-config.
source .ci/outside.sh
install_and_move
cp -r "$checkout/tests/fortran" tests
strict=(-std=f2018 -pedantic -Wall -Wextra -Werror)

# For Open MPI: more ranks than cores, on this machine alone, perhaps as a container's root.
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 \
  OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none \
  OMPI_MCA_plm_rsh_agent=false OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# Takes a source folder, a build folder, the compiler's flags, then options for cmake.
build_with() {
  FFLAGS=$3 quietly cmake -S "$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix;$PWD/solver" "${@:4}"
  quietly cmake --build "$2"
}

run_tests() {
  quietly ctest --test-dir "$1" --parallel 2 --output-on-failure --no-tests=error --timeout 120
  grep 'tests passed' "$outside/log"
}

# Optimised, since that is when a compiler acts on what it assumes about addresses.
echo "-- the tests, and the example over MPI"
build_with tests optimised "${strict[*]} -O2" -DWITH_MPI=ON -DEXAMPLES="$checkout/examples/fortran"
run_tests optimised

echo "-- with default kinds of 8 bytes, run-time checks, and variables saved by default"
build_with tests wide \
  "${strict[*]} -fdefault-integer-8 -fdefault-real-8 -fcheck=all,no-array-temps -fno-automatic"
run_tests wide

echo "-- a library that links strake::fortran, in a project that keeps to Fortran 2008"
build_with tests/exported exported -std=f2008
quietly cmake --install exported --prefix solver
rm -r exported
build_with tests/exported/user user ""
user/user
# As a subproject. Its faults show when the build is generated, so nothing is compiled.
quietly cmake -S tests/exported -B subproject -DSTRAKE_SOURCE="$checkout" -DSTRAKE_CUDA=OFF

echo "-- pkg-config"
export LD_LIBRARY_PATH=$libraries
read -ra options < <(pkg-config --libs strake-mpi)
gfortran "${strict[@]}" -fcheck=all -c "$(pkg-config --variable=fortran_source strake)" \
  "$(pkg-config --variable=fortran_source strake-mpi)"
gfortran "${strict[@]}" -fcheck=all "$checkout/examples/fortran/running_sum.f90" strake.o \
  "${options[@]}" -o running-sum
./running-sum
mpifort -fcheck=all "$checkout/examples/fortran/particles.f90" strake.o strake_mpi.o \
  "${options[@]}" -o particles
timeout 120 mpiexec -n 2 ./particles

# The modules need not have the program's default kinds.
gfortran -fdefault-integer-8 tests/other_kinds_test.f90 strake.o "${options[@]}" -o other-kinds
./other-kinds
