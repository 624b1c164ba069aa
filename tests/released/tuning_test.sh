# The file `tuning` is what strake-tune 0.1.0 wrote on a CPU, over some of its rows for sm_90.
# Takes the paths of strake-released-calls and strake-info, and perhaps that of a stand-in driver.
set -euo pipefail
STRAKE_TUNING=$(dirname "$0")/tuning
export STRAKE_TUNING

fail() { echo "$*" && exit 1; }

# Takes a target and a report, which must list each of the target's rows.
lists_rows() {
  local rows missing
  rows=$(grep "^$1 " "$STRAKE_TUNING" | tr -s ' ')
  missing=$(grep -vxFf <(tr -s ' ' <<<"$2" | sed 's/^ //') <<<"$rows") || return 0
  fail "these rows are not loaded: $missing"
}

lists_rows cpu "$("$2" --policy cpu --rows)"
if (($# > 2)); then
  # The cub module's own CUDA runtime needs a real driver.
  plugins=$(mktemp -d)
  trap 'rm -rf "$plugins"' EXIT
  echo >"$plugins/libstrake_cub.so"
  lists_rows sm_90 "$(STRAKE_PLUGIN_PATH=$plugins LD_PRELOAD="${LD_PRELOAD:-} $3" "$2" --policy cuda --rows)"
fi

# The calls get the released bits under these rows, and each tuned algorithm takes a row's settings.
log=$(STRAKE_LOG=1 "$1" cpu 2>&1) || fail "$log"
for algorithm in fill transform scan scan_rows scan_segments reduce copy_if sort; do
  call=$(grep -m 1 "cpu $algorithm .*row=.*/released/tuning:" <<<"$log") ||
    fail "no $algorithm took a row from the file: $log"
  [[ $call =~ :([0-9]+)\ \((.*)\)$ ]] || fail "no settings in: $call"
  row=$(sed -n "${BASH_REMATCH[1]}p" "$STRAKE_TUNING")
  [[ $row == "cpu $algorithm "*" ${BASH_REMATCH[2]} on="* ]] || fail "$call"$'\n'"is not: $row"
done
