# Each libFuzzer target in tests/fuzz, for FUZZ_SECONDS. An input that fails is left in build/fuzz.
out=build/fuzz
rm -rf $out
mkdir -p $out/seeds/{spec,tuning,cache_entry,source}
printf 'cuda:1, word=8,tuning=a b' >$out/seeds/spec/seed
cp tuning/tables/{cpu,default} tests/internal/format_1.tuning $out/seeds/tuning
printf 'format 1\ncpu scan * * op="a b"\ncpu scan * * on=a"b"' >$out/seeds/tuning/quotes
head -c 56 /dev/zero >$out/seeds/cache_entry/seed
printf '#define N 2\nenum { A };\ntypedef struct { int a[N]; } t; /**/\nt f(t a, const int b) { return (t){b}; }' \
  >$out/seeds/source/seed

flags=(-std=c11 -D_GNU_SOURCE -I"$PWD" -I"$PWD/include" -g -O1 -Wall -Wextra -Werror
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
parsers=("$PWD"/{policy/{definitions,environment,error,files,spec,tokens},backend/jit/{disk_cache,user_source}}.c
  "$PWD"/tuning/{algorithms,format,gpu_settings,parse,schemas}.c)
(cd $out && printf '%s\0' "${parsers[@]}" | xargs -0 -n 3 -P "$(nproc)" clang "${flags[@]}" -c)

for target in spec tuning cache_entry source; do
  clang "${flags[@]}" tests/fuzz/$target.c $out/*.o -o $out/$target
  STRAKE_CACHE_DIR=$out/cache $out/$target -max_total_time="${FUZZ_SECONDS:-4}" -max_len=5000 \
    -artifact_prefix=$out/ $out/seeds/$target 2>$out/$target.log || { tail -n 40 $out/$target.log; exit 1; }
  echo "$target: $(tail -n 1 $out/$target.log)"
done
