# Takes the path of strake-info, and perhaps that of a stand-in driver.
set -euo pipefail
info=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
unset STRAKE_POLICY STRAKE_CC STRAKE_NVRTC
export STRAKE_CACHE_DIR=$folder/cache STRAKE_TUNING=none

# Takes the expected exit status, then options.
run() {
  local status=0
  report=$("$info" "${@:2}" 2>&1) || status=$?
  ((status == $1)) || { echo "exit status $status, not $1, with: $report" && exit 1; }
}
has() { grep -qE -- "$1" <<<"$report" || { echo "no \"$1\" in: $report" && exit 1; }; }
lacks() { ! grep -qE -- "$1" <<<"$report" || { echo "\"$1\" in: $report" && exit 1; }; }

run 0 --policy cpu
has '^  seq +available'
has '^  cuda +(available|unavailable: .+)'
has '^  cub +(available|unavailable.*: .+)'
has '^  cpu +[1-9][0-9]* usable cores'
has '^  C +/'
has "^  folder +$folder/cache$"
has '^  scan +[1-9][0-9]* from tuning/tables/cpu'
lacks '^    cpu +scan'

printf 'format 1\ncpu scan 4 * thread_bytes=32KiB tile=64KiB stream_from=100\n' >"$folder/tuning"
STRAKE_POLICY=cpu STRAKE_TUNING=$folder/tuning run 0 --rows
has 'cpu, from STRAKE_POLICY'
has "^  scan +1 from $folder/tuning, 0 measured"
has '^    cpu +scan +4 .*tile=64KiB'

echo 'cpu juggle * * balls=3' >>"$folder/tuning"
STRAKE_TUNING=$folder/tuning run 0 --policy cpu
has "^  skipped +$folder/tuning, line 3: .*juggle"
lacks '^strake: '
STRAKE_LOG=1 STRAKE_TUNING=$folder/tuning run 0 --policy cpu
has "^strake: skipped a tuning row: $folder/tuning, line 3: .*juggle"

echo 'cpu nonsense' >>"$folder/tuning"
STRAKE_TUNING=$folder/tuning run 1 --policy cpu
has "backend +unavailable: .*$folder/tuning, line 4"

chmod 777 "$folder/cache"
STRAKE_CC=$folder/no-compiler run 0 --policy seq
has '^  C +unavailable: .*set STRAKE_CC'
has '^  folder +unavailable: .*set STRAKE_CACHE_DIR'

run 1 --policy tpu
has '^Backends'
has '^strake-info: .*unknown policy "tpu"'
run 2 --nonsense
has '^Usage'
run 0 --version
has '^[0-9]+\.[0-9]+\.[0-9]+$'

(($# > 1)) || exit 0
STRAKE_NVRTC=$folder/no-nvrtc run 0 --policy seq
has '^  NVRTC +unavailable: .*STRAKE_NVRTC'
# The cub module's own CUDA runtime needs a real driver.
echo >"$folder/libstrake_cub.so"
STRAKE_PLUGIN_PATH=$folder LD_PRELOAD="${LD_PRELOAD:-} $2" run 0
has '^  cuda +available'
has '^  cuda:0 +stand-in 0, sm_90, 132 multiprocessors'
has '^  NVRTC +[0-9]+\.[0-9]+ at '
has '^  scan +[1-9][0-9]* from tuning/tables/sm_90'
