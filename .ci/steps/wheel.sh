# The wheel, built as on a machine with no CUDA Toolkit, and the Python tests on what it installs
# once its source is gone. It is left in build/wheel for the torch step.
source .ci/outside.sh
copy_source
kept=$checkout/build/wheel
rm -rf "$kept"
export STRAKE_CACHE_DIR=$kept/cache
python3 -m venv python
# Unoptimised, since the other steps test the library itself.
quietly python/bin/pip wheel --no-deps --wheel-dir "$kept" ./source \
  --config-settings=cmake.build-type=None --config-settings=cmake.define.STRAKE_WIDE_LOOPS=OFF \
  --config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
rm -r source
quietly python/bin/pip install "$kept"/strake-*-cp310-abi3-*.whl
python/bin/python -B -m unittest discover --start-directory "$checkout/tests/python"
[[ $(python/bin/python -m strake) == *NVRTC* ]] || fail "the wheel has no cuda backend"
compgen -G 'python/lib/*/site-packages/strake/py.typed' >/dev/null || fail "py.typed is missing"
