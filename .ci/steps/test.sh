# The README's test command. It keeps the cached option, so it is also the -Werror build.
cmake --preset test -DSTRAKE_WERROR=ON
cmake --workflow --preset test
