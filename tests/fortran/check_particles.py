"""Runs examples/fortran/particles.f90 on 1 to 5 ranks, against a plain sort of the same particles.

Usage: check_particles.py PROGRAM MPIEXEC NUMPROC_FLAG [MPIEXEC_OPTION...]
"""

import math
import re
import subprocess
import sys

PARTICLES = 100003
MOST_COST = 20
PRIME = 1000003
# Each bit of a cell's number, moved to every third place.
SPREAD = [int(f"{cell:b}", 8) for cell in range(1024)]


def position(number):
    return [step * number * number % PRIME / PRIME for step in (7919, 104729, 1299709)]


def morton_key(number):
    x, y, z = (SPREAD[int(part * 1024)] for part in position(number))
    return 4 * x + 2 * y + z


def main():
    program, mpiexec, flag, *options = sys.argv[1:]
    ids = sorted(range(1, PARTICLES + 1), key=morton_key)
    checksum = sum(place * number for place, number in enumerate(ids, 1))
    sum_of_x = math.fsum(position(number)[0] for number in ids)
    last_lines = set()
    for ranks in range(1, 6):
        output = subprocess.check_output(
            [mpiexec, flag, str(ranks), *options, program], text=True
        )
        print(f"{ranks} ranks\n{output}")
        before, after = (
            int(b) - int(a) for a, b in re.findall(r"from (\d+) to (\d+)", output)
        )
        assert after <= 2 * MOST_COST
        assert ranks == 1 or before > 2 * MOST_COST
        last_lines.add(output.splitlines()[-1])
    assert len(last_lines) == 1
    found = re.fullmatch(r"checksum (\d+), sum of x (\S+)", last_lines.pop())
    assert int(found[1]) == checksum
    assert math.isclose(float(found[2]), sum_of_x, rel_tol=1e-12)


if __name__ == "__main__":
    main()
