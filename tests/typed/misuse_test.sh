# Takes the folder of the headers, a C compiler and a C++ compiler.
set -euo pipefail

# Takes a compiler, a language standard and an expression.
compiles() {
  "$1" -x "${2%??}" -std="$2" -I"$headers" -fsyntax-only "${@:4}" - <<<"
    #include <strake/strake.h>
    struct point { int x; };
    extern int number, numbers[2];
    extern const int fixed;
    extern void *raw;
    extern struct point *points;
    strake_view view(void) { return $3; }"
}

# No -Werror: each misuse must be an error in anyone's build.
check() {
  compiles "$1" "$2" 'STRAKE_RESULT(number)' -pedantic -Wall -Wextra -Wundef -Werror
  for misuse in 'STRAKE_RESULT(fixed)' 'STRAKE_RESULT(number + 1)' 'STRAKE_RESULT(&number)' \
    'STRAKE_RESULT(numbers)' 'STRAKE_VALUE(1)' 'STRAKE_ARRAY(raw)' 'STRAKE_POINTER(raw)' \
    'STRAKE_ARRAY(number)' 'STRAKE_FIELD(raw, x)' 'STRAKE_FIELD(points, y)'; do
    if compiles "$1" "$2" "$misuse" 2>/dev/null; then echo "$misuse compiles as $2" && exit 1; fi
  done
}

headers=$1
check "$2" c11
check "$3" c++11
compiles "$2" c99 'strake_array(STRAKE_I32, numbers)' -pedantic -Wall -Wextra -Wundef -Werror
