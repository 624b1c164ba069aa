# What differs between NVRTC's releases compiles with the oldest whose machine code Strake takes, and
# with a new one. It needs the tests that the test step built.
filter='Compiling.*Looped*/80:Compiling.ASumOfBytes/80'
tests=(build/bin/strake-internal-tests --gtest_brief=1 --gtest_filter="$filter")
if [[ $("${tests[@]}" --gtest_list_tests) != *Looped* ]]; then
  echo "skipped: this build has no cuda backend"
  exit 0
fi
for package in nvidia-cuda-nvrtc-cu12==12.1.105 nvidia-cuda-nvrtc==13.5.79; do
  target=$PWD/build/nvrtc-${package#*==}
  build/cccl-tools/bin/pip install --quiet --disable-pip-version-check --upgrade --no-deps \
    --target "$target" "$package"
  library=$(find "$target" -name 'libnvrtc.so.1?')
  # A failure to load it must not pass as a skip.
  STRAKE_REQUIRE_GPU=1 STRAKE_NVRTC=$library LD_LIBRARY_PATH=${library%/*} "${tests[@]}"
done
