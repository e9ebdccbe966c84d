#!/usr/bin/env python3
"""Finds the constants of backends/device/tuning.c that another value would improve on this GPU.

With SUMAC_TUNE=table the library times each operator with each constant a step up and a step down. This program sums
that up over many operators. Make the first change that it lists, rebuild, and run it again until it lists none.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import defaultdict
from itertools import product
from math import prod
from pathlib import Path

Change = tuple[str, str, str]  # The constant, its value, and the value that was tried.
TIMING = re.compile(r"^Constant (\S+) from (\d+) to (\d+): (\S+) times as fast$", re.MULTILINE)
MIN_GAIN, MAX_LOSS = 1.002, 0.95  # A change must gain this in the mean, and leave every operator this much.


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("resource", help="such as /gpu/hip")
    add(
        "--problems",
        default="bp1,bp2,bp3,bp4,bp5,bp6,mesh,solid,tet,diffusion2d,points-solid,palace-curl-hex",
        help="to fit on",
    )
    add("--degrees", default="1,2,3,4,6,8", help="likewise; leave some out, to check the table on")
    add("--unknowns", default="1x", help="as for bench")
    add("--bench", type=Path, default=Path("build/benchmarks/bench"), help="the program that measures")
    options = parser.parse_args()
    if not options.bench.exists():
        parser.error(f"--bench is {options.bench}; it must be the built program")
    return options


def sweep(options: argparse.Namespace, problem: str, degree: str) -> dict[Change, float]:
    """The speed of one case's last operator, the one that is timed, after each change that alters its plan."""
    print(f"{problem} at degree {degree}", file=sys.stderr)
    command = [str(options.bench), "--batch=0", options.resource, problem, degree, options.unknowns]
    run = subprocess.run(command, env=os.environ | {"SUMAC_TUNE": "table"}, stdout=subprocess.PIPE, text=True)
    if run.returncode:
        sys.exit(f"{problem} failed at degree {degree}")
    last = run.stdout.rpartition("Sweeping")[2]
    return {(name, old, new): float(speed) for name, old, new, speed in TIMING.findall(last)}


def main() -> None:
    options = parse_options()
    cases = list(product(options.problems.split(","), options.degrees.split(",")))
    speeds: dict[Change, list[float]] = defaultdict(list)
    for case in cases:
        for change, speed in sweep(options, *case).items():
            speeds[change].append(speed)
    means = {change: prod(values) ** (1 / len(cases)) for change, values in speeds.items()}
    gains = [change for change in means if means[change] >= MIN_GAIN and min(speeds[change]) >= MAX_LOSS]
    print(f"{len(gains)} of {len(means)} changes gain, over {len(cases)} cases")
    for change in sorted(gains, key=means.__getitem__, reverse=True):
        name, old, new = change
        print(f"{name}: {old} -> {new} gains {means[change] - 1:.1%}; the worst case keeps {min(speeds[change]):.0%}")


if __name__ == "__main__":
    main()
