# `pip install .`, and the Python tests on what it installed once its source is gone.
source .ci/outside.sh
copy_source
python3 -m venv python
# Unoptimised, since the other steps test the library itself.
quietly python/bin/pip install numpy ./source --config-settings=cmake.build-type=None \
  --config-settings=cmake.define.STRAKE_WIDE_LOOPS=OFF
rm -r source
python/bin/python -B -m unittest discover --start-directory "$checkout/tests/python"
quietly python/bin/python -m strake
compgen -G 'python/lib/*/site-packages/strake/py.typed' >/dev/null || fail "py.typed is missing"
