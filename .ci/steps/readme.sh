# The README's program is the example that its first command builds and runs.
awk '/^```c$/ { inside = 1; next } inside && /^```$/ { exit } inside' README.md |
  diff -u examples/squares.c -
bash -ec "$(grep -F -- '--target run-example' README.md)"
