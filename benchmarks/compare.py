#!/usr/bin/env python3
"""Runs the benchmark on Sumac and, optionally, on another libCEED, and draws throughput against degree and size.

Results go to OUT as sumac.tsv, other.tsv, degree.svg and size.svg. Drawing needs matplotlib.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from math import ceil, isclose
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

PROBLEMS = "bp1,bp2,bp3,bp4,bp5,bp6,mesh,solid,tet,curl,mass2d,diffusion2d"
STREAM_LENGTH = "5e7"  # Far more than any cache holds.


class Row(NamedTuple):
    problem: str
    degree: int
    unknowns: int
    setup_seconds: float
    microseconds: float
    throughput: float  # Millions of unknowns a second.
    bandwidth: float  # GB/s.
    checksum: float


Table = dict[tuple[str, int, int], Row]


def read_table(path: Path) -> Table:
    """Keeps the fastest row of each case."""
    table: Table = {}
    for line in path.read_text().splitlines() if path.exists() else []:
        if not line.startswith("#"):
            name, degree, unknowns, *numbers = line.split()
            row, key = Row(name, int(degree), int(unknowns), *map(float, numbers)), (name, int(degree), int(unknowns))
            if key not in table or row.microseconds < table[key].microseconds:
                table[key] = row
    return table


def measure(options: argparse.Namespace, resources: str, prefix: Path | None, path: Path) -> None:
    environment = dict(os.environ)
    if prefix:
        folders = [str(prefix.resolve() / "lib"), os.environ.get("LD_LIBRARY_PATH")]
        environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    runs = [(options.problems, options.degrees, options.unknowns)]
    if options.sizes:
        runs.append((options.size_problems, options.size_degree, options.sizes))
    if not prefix:
        runs.append(("stream", "1", STREAM_LENGTH))
    with path.open("w") as output:
        for resource in resources.split(","):
            for run in runs:
                command = [str(options.bench), resource, *run, options.action, options.order]
                print(*command, file=sys.stderr)
                subprocess.run(command, env=environment, stdout=output, check=True)


def report(ours: Table, other: Table) -> bool:
    """Prints both speeds of each case, and returns whether all checksums agree."""
    ratios, agree = [], True
    for key, row in ours.items():
        line = f"{row.problem:12}{row.degree:3}{row.unknowns:10}{row.microseconds:12.1f} us{row.bandwidth:7.0f} GB/s"
        if key in other:
            ratios.append(other[key].microseconds / row.microseconds)
            matches = isclose(row.checksum, other[key].checksum, rel_tol=1e-7)
            line += f"{ratios[-1]:7.2f}x" + ("" if matches else "  the checksums differ")
            agree &= matches
        print(line)
    if ratios:
        print(f"Geometric mean of {len(ratios)} cases: {geometric_mean(ratios):.2f}x; worst {min(ratios):.2f}x")
    return agree


def draw(ours: Table, other: Table, wanted: Callable[[Row], bool], axis: str, path: Path) -> None:
    """A panel for each problem, with the throughput at which its bytes would move as fast as a vector update's."""
    import matplotlib.pyplot as plt  # Only here, so that measuring does not need it.

    bandwidth = max(row.bandwidth for row in ours.values() if row.problem == "stream")
    problems = list(dict.fromkeys(row.problem for row in ours.values() if row.problem != "stream" and wanted(row)))
    if not problems:
        return
    plt.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False}
    )
    columns = min(len(problems), 3)
    rows = ceil(len(problems) / columns)
    figure = plt.figure(figsize=(max(3.1 * columns, 6), 2.2 * rows + 0.8), layout="constrained")
    for index, problem in enumerate(problems):
        panel = figure.add_subplot(
            rows, columns, index + 1, title=problem, xscale="log" if axis == "unknowns" else "linear"
        )
        for table, name, colour in (ours, "Sumac", "#b2182b"), (other, "libCEED", "#2166ac"):
            cases = sorted(row for row in table.values() if row.problem == problem and wanted(row))
            places = [getattr(row, axis) for row in cases]
            panel.plot(places, [row.throughput / 1e3 for row in cases], "o-", color=colour, label=name, markersize=4)
            if table is ours and problem != "mesh":  # That one moves few bytes, and is bound by arithmetic.
                roof = [row.throughput / 1e3 * bandwidth / row.bandwidth for row in cases]
                panel.plot(places, roof, "--", color="grey", label=f"memory roofline, {bandwidth:.0f} GB/s")
        panel.set_ylim(bottom=0)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.supxlabel(axis)
    figure.supylabel("10⁹ unknowns / s")
    figure.savefig(path, metadata={"Date": None})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("resource", help="such as /gpu/cuda or /cpu/self")
    add("--other", type=Path, metavar="PREFIX", help="where another libCEED is installed")
    add("--other-resources", metavar="LIST", help="its resources, of which each case takes the best; by default ours")
    add("--problems", default=PROBLEMS, help="for the plot against degree")
    add("--degrees", default="1,2,3,4,5,6,7,8", help="likewise")
    add("--unknowns", default="1e7", help="likewise")
    add("--size-problems", default="bp1,bp3", help="for the plot against size")
    add("--size-degree", default="4", help="likewise")
    add("--sizes", default="1e4,3e4,1e5,3e5,1e6,3e6,1e7", help="likewise; empty for none")
    add("--action", default="apply", choices=["apply", "client", "diagonal", "assemble"], help="what is timed")
    add("--order", default="touch", choices=["touch", "lex", "shuffled"], help="of the nodes and elements")
    add("--bench", type=Path, default=Path("build/benchmarks/bench"), help="the program that measures")
    add("--out", type=Path, default=Path("build/results"), help="the folder for the results")
    add("--only", choices=["measure", "draw"], help="leave out the other step")
    options = parser.parse_args()
    if options.other and not (options.other / "lib/libceed.so").exists():
        parser.error(f"--other is {options.other}; it must hold lib/libceed.so")
    if options.only != "draw" and not options.bench.exists():
        parser.error(f"--bench is {options.bench}; it must be the built program")
    if options.only == "draw" and all(key[0] != "stream" for key in read_table(options.out / "sumac.tsv")):
        parser.error(f"--out is {options.out}; with --only draw it must hold the sumac.tsv of a finished run")
    return options


def main() -> int:
    options = parse_options()
    ours_path, other_path = options.out / "sumac.tsv", options.out / "other.tsv"
    if options.only != "draw":
        options.out.mkdir(parents=True, exist_ok=True)
        other_path.unlink(missing_ok=True)
        measure(options, options.resource, None, ours_path)
        if options.other:
            measure(options, options.other_resources or options.resource, options.other, other_path)
    ours, other = read_table(ours_path), read_table(other_path)
    agree = report(ours, other)
    if options.only != "measure":
        unknowns, size_problems = float(options.unknowns), options.size_problems.split(",")

        def is_full_size(row: Row) -> bool:
            return row.problem in options.problems.split(",") and 0.6 < row.unknowns / unknowns < 1.6

        def is_in_size_sweep(row: Row) -> bool:
            return bool(options.sizes) and row.problem in size_problems and row.degree == int(options.size_degree)

        draw(ours, other, is_full_size, "degree", options.out / "degree.svg")
        draw(ours, other, is_in_size_sweep, "unknowns", options.out / "size.svg")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
