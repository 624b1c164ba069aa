# The README's test command. It keeps the cached options, so it is also the -Werror build, and tests
# <strake/thrust.hpp> with the newest CCCL.
python3 -m venv build/cccl-tools
build/cccl-tools/bin/pip install --quiet --disable-pip-version-check --upgrade --no-deps \
  --target build/cccl nvidia-cuda-cccl==13.3.5.0.6
cmake --preset test -DSTRAKE_WERROR=ON -DSTRAKE_TEST_CCCL="$PWD/build/cccl"
cmake --workflow --preset test
