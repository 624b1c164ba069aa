# Includes run one way, with no cycles.
check=$PWD/.ci/check-includes.sh
"$check"

# Takes a file, an include to add to a copy of it, and what the check must then say.
expect_refusal() {
  local copy output status=0
  copy=$(mktemp -d)
  cp -r include bindings tools policy algorithms tuning backend "$copy"
  echo "#include $2" >>"$copy/$1"
  output=$(cd "$copy" && LC_ALL=C "$check" 2>&1) || status=$?
  rm -r "$copy"
  ((status)) && [[ $output == *"$3"* ]] && return
  echo "the check let $1 include $2"
  return 1
}

expect_refusal algorithms/scan.c '"backend/cuda/run.h"' 'may not include'
expect_refusal backend/cpu/plan.c '<tuning/tuner/space.h>' 'may not include'
expect_refusal backend/cuda/run.c '"../seq/seq.h"' 'may not include'
expect_refusal policy/error.c '"policy/ledger.h"' loop
