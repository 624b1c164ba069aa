"""`python -m strake` prints what strake-info would."""

from . import describe

print(describe(), end="")
