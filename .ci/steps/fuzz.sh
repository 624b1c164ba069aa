# Each libFuzzer target in tests/fuzz, for FUZZ_SECONDS. An input that fails is left in build/fuzz.
out=build/fuzz
rm -rf $out
mkdir -p $out/seeds/{spec,tuning,cache_entry,source,bundle}
printf 'cuda:1, word=8,tuning=a b' >$out/seeds/spec/seed
cp tuning/tables/{cpu,default} tests/internal/format_1.tuning $out/seeds/tuning
printf 'format 1\ncpu scan * * op="a b"\ncpu scan * * on=a"b"' >$out/seeds/tuning/quotes
head -c 56 /dev/zero >$out/seeds/cache_entry/seed
head -c 418 /dev/zero >$out/seeds/bundle/seed
printf '#include "a/b.h"\n#if M(1)\n# 3 "<x>"\nextern "C" { M(int)\n#endif' >$out/seeds/source/directives
printf '#define N 2\nenum { A };\ntypedef struct { int a[N]; } t; /**/\nt f(t a, const int b) { return (t){b}; }' \
  >$out/seeds/source/seed
printf 'typedef const struct __attribute__((packed)) s { int s[2]; } t;\nextern t v[]; t v[] = {(t){{1}}};' \
  >$out/seeds/source/structs
printf 'struct s { enum { A = 1u }; struct t { unsigned b : 3; } t; };\nint f(s v) { return A ? 0 : (v.t.b); }' \
  >$out/seeds/source/nested

flags=(-std=c11 -D_GNU_SOURCE -I"$PWD" -I"$PWD/include" -I"$PWD/$out" -g -O1 -Wall -Wextra -Werror
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
parsers=("$PWD"/policy/{environment,error,files,spec,tokens}.c "$PWD"/backend/jit/{bundle,disk_cache,source/*}.c
  "$PWD"/backend/cuda/{layout_attributes,looping/*,nested_tags,promotions,quoting}.c
  "$PWD"/tuning/{algorithms,format,gpu_settings,parse,schemas}.c)
echo 'extern const char strake_build_id[], strake_text_jit_integer_limits[], strake_text_jit_standard_names[];' \
  >$out/embedded.h
(cd $out && printf '%s\0' "${parsers[@]}" | xargs -0 -n 3 -P "$(nproc)" clang "${flags[@]}" -c)
ar rcs $out/parsers.a $out/*.o

for target in spec tuning cache_entry source bundle; do
  clang "${flags[@]}" tests/fuzz/$target.c $out/parsers.a -o $out/$target
  STRAKE_CACHE_DIR=$out/cache $out/$target -max_total_time="${FUZZ_SECONDS:-4}" -max_len=5000 \
    -artifact_prefix=$out/ $out/seeds/$target 2>$out/$target.log || { tail -n 40 $out/$target.log; exit 1; }
  echo "$target: $(tail -n 1 $out/$target.log)"
done
