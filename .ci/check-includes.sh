#!/usr/bin/env bash
# Fails unless the includes under the current folder run one way, as docs/architecture.md says.
set -euo pipefail

# What each layer may include, beside its own files and the public headers. A file is in the layer
# that is its longest prefix, so a new backend must be listed.
layers='
include/
bindings/
tools/
policy/
algorithms/       policy/
tuning/           policy/
tuning/tuner/     policy/ tuning/
backend/jit/      policy/
backend/host/     policy/ backend/jit/
backend/seq/      policy/ backend/jit/ backend/host/ tuning/
backend/cpu/      policy/ backend/jit/ backend/host/ tuning/
backend/cuda/     policy/ backend/jit/ tuning/
backend/cub/
backend/compiler/ policy/ backend/jit/ backend/host/ backend/seq/ backend/cpu/ backend/cuda/
backend/builtin.c policy/ backend/seq/ backend/cpu/ backend/cuda/
backend/describe.c policy/ backend/jit/ backend/host/ backend/cpu/ backend/cuda/ tuning/
'

# Prints "FILE INCLUDED" for each include of a project file, found as a compiler would find it.
list_includes() {
  grep -rIoP '^\s*#\s*include\s*\K["<][^">]+' \
    include bindings tools policy algorithms tuning backend |
    while IFS=: read -r file spelling; do
      name=${spelling:1}
      if [[ $spelling == \"* && -f ${file%/*}/$name ]]; then
        echo "$file $(realpath --relative-to=. "${file%/*}/$name")"
      elif [[ -f $name ]]; then
        echo "$file $name"
      elif [[ -f include/$name ]]; then
        echo "$file include/$name"
      fi
    done
}

check_layers() {
  LAYERS=$layers awk '
    function layer_of(file,   each, best) {
      for (each in allowed) if (index(file, each) == 1 && length(each) > length(best)) best = each
      return best
    }
    function may_include(layer, name) { return index(allowed[layer], " " name " ") }
    BEGIN {
      for (i = split(ENVIRON["LAYERS"], rows, "\n"); i > 0; i--)
        if (split(rows[i], words)) allowed[words[1]] = " include/ " rows[i] " "
    }
    !may_include(layer_of($1), layer_of($2)) {
      print $1 " may not include " $2
      failed = 1
    }
    END { exit failed }'
}

# NAME.c and NAME.h count as one. A backend's policy.c stands apart from its header, since it holds
# the vtable, which names all the slots that use that header.
check_cycles() {
  sed -E 's#^(backend/[a-z]+/policy)\.c #\1_vtable #; s/\.[ch]( |$)/\1/g' | tsort >/dev/null
}

includes=$(list_includes)
check_layers <<<"$includes"
check_cycles <<<"$includes"
