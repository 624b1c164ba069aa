# The PyTorch tests, on conda-forge's CPU build. The wheel step's wheel is installed with no index,
# under another Python than it was built with.
if ! command -v micromamba >/dev/null; then
  echo "skipped: micromamba is not installed"
  exit 0
fi
source .ci/outside.sh
wheel=$(compgen -G "$checkout/build/wheel/strake-*.whl") || fail "run the wheel step first"
export STRAKE_CACHE_DIR=$checkout/build/wheel/cache
# The generic build is a third of the size of the one with MKL.
quietly micromamba create --yes --prefix "$outside/torch" --override-channels --channel conda-forge \
  python=3.12 'pytorch>=2.10=cpu_generic*' numpy pip
quietly torch/bin/pip install --no-index "$wheel"
torch/bin/python -c 'import strake.torch' # since the tests would skip
cd "$checkout/tests/python"
"$outside/torch/bin/python" -B -m unittest test_torch test_package.Package.test_the_manuals_examples
