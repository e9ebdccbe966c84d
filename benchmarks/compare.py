#!/usr/bin/env python3
"""Runs the benchmark on Sumac and, optionally, on another libCEED, and draws throughput against degree and size.

Results go to OUT as sumac.tsv, other.tsv, degree.svg and size.svg. With --manual, the cases are those that the manual
quotes, and its tables go to results.md. Drawing needs matplotlib. The exit status is 1 if Sumac fails a case or
checksums differ; a case that the other library fails only leaves a note.
"""

import argparse
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import manual
import plots
import results
from results import Case, Comparison
from runner import Library, Runner, Task

PROBLEMS = "bp1,bp2,bp3,bp4,bp5,bp6,mesh,solid,tet,curl,mass2d,diffusion2d"
STREAM_LENGTH = 5e7  # Far more than any cache holds.

Plan = list[dict[Case, bool]]  # Groups of cases, each with whether the other library runs it too.


def numbers(text: str) -> list[float]:
    return [float(word) for word in text.split(",") if word]


def degrees(text: str) -> list[int]:
    if not all(number.is_integer() and number > 0 for number in numbers(text)):
        raise argparse.ArgumentTypeError(f"{text} is not a list of whole numbers from 1")
    return [int(number) for number in numbers(text)]


def section_names(text: str) -> list[str]:
    if not set(text.split(",")) <= set(manual.SECTIONS):
        raise argparse.ArgumentTypeError(f"{text} is not a list from {','.join(manual.SECTIONS)}")
    return text.split(",")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("resource", help="such as /gpu/cuda or /cpu/self")
    add("--other", type=Path, metavar="PREFIX", help="where another libCEED is installed")
    add("--other-resources", metavar="LIST", help="its resources, of which each case takes the best; by default ours")
    add("--problems", default=PROBLEMS, help="for the plot against degree")
    add("--degrees", type=degrees, default="1,2,3,4,5,6,7,8", help="likewise")
    add("--unknowns", type=numbers, default="1e7", help="likewise")
    add("--size-problems", default="bp1,bp3", help="for the plot against size")
    add("--size-degree", type=degrees, default="4", help="likewise")
    add("--sizes", type=numbers, default="1e4,3e4,1e5,3e5,1e6,3e6,1e7", help="likewise; empty for none")
    add("--action", default="apply", choices=["apply", "client", "diagonal", "assemble"], help="what is timed")
    add("--order", default="touch", choices=["touch", "lex", "shuffled"], help="of the nodes and elements")
    every = ",".join(manual.SECTIONS)
    add("--manual", type=section_names, nargs="?", const=every, metavar="LIST", help=f"the manual's cases: {every}")
    add("--scale", type=float, default=1, help="multiplies the sizes of the manual's cases")
    add("--jobs", type=int, default=1, help="cases that are set up at once, which inflates their setup_s")
    add("--repeats", type=int, default=1, help="runs of each case, of which the fastest counts")
    add("--seconds", default="0.04", help="of each of the five batches that are timed")
    add("--timeout", default="600", metavar="SECONDS", help="for a case's set-up, and again for its timing")
    add("--keep", action="store_true", help="keep the runs that OUT holds, and make only the missing ones")
    add("--bench", type=Path, default=Path("build/benchmarks/bench"), help="the program that measures")
    add("--out", type=Path, default=Path("build/results"), help="the folder for the results")
    add("--only", choices=["measure", "draw"], help="leave out the other step")
    return parser


def parse_options() -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_args()
    for name in "scale", "jobs", "repeats":
        if not getattr(options, name) > 0:
            parser.error(f"--{name} is {getattr(options, name)}; it must be positive")
    if options.other and not (options.other / "lib/libceed.so").exists():
        parser.error(f"--other is {options.other}; it must hold lib/libceed.so")
    if (options.only != "draw" or options.manual) and not options.bench.exists():
        parser.error(f"--bench is {options.bench}; it must be the built program")
    if options.only == "draw" and not results.read(options.out / "sumac.tsv").rows:
        parser.error(f"--out is {options.out}; with --only draw it must hold the sumac.tsv of a finished run")
    return options


def manual_sections(options: argparse.Namespace) -> dict[str, manual.Section]:
    listing = subprocess.run([options.bench, "--list"], capture_output=True, text=True, check=True).stdout
    rows = map(str.split, listing.splitlines())
    survey = [Case(name, int(degree), float(size)) for name, degree, size, group in rows if group == "survey"]
    sections = manual.sections(options.resource, survey, options.scale)
    return {name: sections[name] for name in options.manual}


def sweeps(options: argparse.Namespace) -> Plan:
    by_degree = product(options.problems.split(","), options.degrees, options.unknowns)
    by_size = product(options.size_problems.split(","), options.size_degree, options.sizes)
    return [{Case(*choice, options.action, options.order): True for choice in sweep} for sweep in (by_degree, by_size)]


def tasks_for(plan: Plan, libraries: list[Library], repeats: int) -> list[Task]:
    """The runs that the libraries' files still lack. The libraries alternate, so that a drift in speed hits both."""
    done = {library.path: Counter(results.read(library.path).runs) for library in libraries}
    tasks = []
    cases = [item for group in plan for item in group.items()]
    for repeat, (case, is_shared), library in product(range(repeats), cases, libraries):
        for resource in library.resources if is_shared or not library.prefix else []:
            run = case, case.resource or resource
            if done[library.path][run] <= repeat:
                done[library.path][run] += 1
                tasks.append(Task(library, run))
    return tasks


def measure(options: argparse.Namespace, plan: Plan, ours_path: Path, other_path: Path) -> None:
    libraries = [Library(None, options.resource.split(","), ours_path)]
    if options.other:
        libraries.append(Library(options.other, (options.other_resources or options.resource).split(","), other_path))
    options.out.mkdir(parents=True, exist_ok=True)
    if not options.keep:
        ours_path.unlink(missing_ok=True)
        other_path.unlink(missing_ok=True)
    stream = {Case("stream", 0, STREAM_LENGTH * min(1, options.scale)): False}
    runner = Runner([str(options.bench), f"--batch={options.seconds}", f"--timeout={options.timeout}"], options.jobs)
    runner.run(tasks_for([stream, *plan], libraries, options.repeats))


def report(comparison: Comparison) -> None:
    ratios = []
    for case, row in comparison.ours.items():
        line = f"{case.problem:16}{case.degree:3}{row.unknowns:10}{row.microseconds:12.1f} us{row.bandwidth:7.0f} GB/s"
        if ratio := comparison.ratio(case):
            ratios.append(ratio)
            line += f"{ratio:7.2f}x"
        print(line)
    if ratios:
        print(f"Geometric mean of {len(ratios)} cases: {geometric_mean(ratios):.2f}x; worst {min(ratios):.2f}x")
    for note in comparison.notes:
        print(note)


def plotted_cases(options: argparse.Namespace, comparison: Comparison) -> list[list[Case]]:
    """The cases of the plots against degree and size, chosen from all that the results hold."""
    by_degree, by_size = [], []
    for case in comparison.ours:
        if case.problem in options.problems.split(",") and 0.6 < case.size / options.unknowns[0] < 1.6:
            by_degree.append(case)
        if options.sizes and case.problem in options.size_problems.split(",") and case.degree in options.size_degree:
            by_size.append(case)
    return [by_degree, by_size]


def main() -> int:
    options = parse_options()
    paths = options.out / "sumac.tsv", options.out / "other.tsv"
    sections = manual_sections(options) if options.manual else {}
    if options.only != "draw":
        measure(options, [section.cases() for section in sections.values()] or sweeps(options), *paths)
    comparison = Comparison(*map(results.read, paths))
    if sections:
        text = manual.write(comparison, sections.values())
        (options.out / "results.md").write_text(text, encoding="utf-8")
        print(text)
        by_degree, by_size = (list(sections[name].cases()) if name in sections else [] for name in ("apply", "sizes"))
    else:
        report(comparison)
        by_degree, by_size = plotted_cases(options, comparison)
    if options.only != "measure":
        plots.draw(comparison, by_degree, "degree", options.out / "degree.svg")
        plots.draw(comparison, by_size, "unknowns", options.out / "size.svg")
    return 0 if comparison.is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
