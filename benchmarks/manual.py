"""The figures that the manual quotes: the cases behind each, and the Markdown that states it."""

import os
from collections.abc import Callable, Iterable
from itertools import product
from statistics import geometric_mean
from typing import Any, NamedTuple

from results import Case, Comparison, Table

SECTIONS = ["apply", "sizes", "others", "assembly", "packed", "survey"]
BAKE_OFF = "bp1,bp2,bp3,bp4,bp5,bp6"
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Figure(NamedTuple):
    """Sumac's speed on some cases over the other library's or, given `against`, over its own on those so changed."""

    label: str
    cases: list[Case]
    against: dict[str, Any] | None = None


class Section(NamedTuple):
    title: str
    write: Callable[[Comparison, list[Figure]], list[str]]
    figures: list[Figure]

    def cases(self) -> dict[Case, bool]:
        """Each case that must be measured, and whether the other library must run it too."""
        own = [each for f in self.figures if f.against for c in f.cases for each in (c, c._replace(**f.against))]
        return dict.fromkeys(own, False) | {case: True for f in self.figures if not f.against for case in f.cases}


def ratios(comparison: Comparison, figure: Figure) -> dict[Case, float]:
    if not figure.against:
        return {case: ratio for case in figure.cases if (ratio := comparison.ratio(case))}
    ours, bases = comparison.ours, {case: case._replace(**figure.against) for case in figure.cases}
    return {c: ours[b].microseconds / ours[c].microseconds for c, b in bases.items() if c in ours and b in ours}


def summary(comparison: Comparison, figure: Figure) -> str:
    found = ratios(comparison, figure)
    if not found:
        return "Not measured"
    worst = min(found, key=found.__getitem__)
    text = f"**{geometric_mean(found.values()):.2f}**"
    if len(found) > 1:
        text += f"; from {found[worst]:.2f} (`{worst.problem}`, degree {worst.degree}) to {max(found.values()):.2f}"
    return text + (f"; only {len(found)} of {len(figure.cases)} cases" if len(found) < len(figure.cases) else "")


def power(size: float) -> str:
    """Writes 3e6 as 3·10⁶."""
    factor, exponent = f"{size:.1e}".split("e")
    return f"{float(factor):g}·10{str(int(exponent)).translate(SUPERSCRIPTS)}".removeprefix("1·")


def markdown(header: list[str], rows: Iterable[list[str]]) -> list[str]:
    lines = ["| " + " | ".join(cells) + " |" for cells in (header, *rows)]
    return [lines[0], "|---" * len(header) + "|", *lines[1:], ""]


def write_summaries(comparison: Comparison, figures: list[Figure]) -> list[str]:
    rows = [
        [f.label, ", ".join(map(power, sorted({case.size for case in f.cases}))), summary(comparison, f)]
        for f in figures
    ]
    return markdown(["Cases", "Unknowns", "Ratio"], rows)


def write_degrees(comparison: Comparison, figures: list[Figure]) -> list[str]:
    """The first figure is the bake-off problems', and each of the rest is one problem's."""
    whole, *problems = figures
    degrees, rows = sorted({case.degree for case in whole.cases}), []
    for figure in [*problems, whole]:
        found = ratios(comparison, figure)
        columns = [[ratio for case, ratio in found.items() if case.degree == degree] for degree in degrees]
        cells = [f"{geometric_mean(column):.1f}" if column else "" for column in columns]
        mean = f"**{geometric_mean(found.values()):.2f}**" if found else ""
        rows.append([figure.label, *cells, mean, f"{bandwidth(comparison.ours, figure):,.0f}"])
    lines = ["![Throughput against degree, with a panel for each problem](plots/degree.svg)", ""]
    lines.append(
        f"With {power(whole.cases[0].size)} unknowns, the mean ratio of {whole.label} is {summary(comparison, whole)}."
    )
    if roofline := comparison.roofline():
        ours, other = (bandwidth(table, whole) / roofline for table in (comparison.ours, comparison.other))
        rival = f", and libCEED {other:.0%}" if other else ""
        lines.append(f"Sumac reaches {ours:.0%} of the roofline of {roofline:,.0f} GB/s{rival}.")
    return [*lines, "", *markdown(["Degree", *map(str, degrees), "Mean", "Mean GB/s"], rows)]


def bandwidth(table: Table, figure: Figure) -> float:
    speeds = [table[case].bandwidth for case in figure.cases if case in table]
    return geometric_mean(speeds) if speeds and all(speeds) else 0


def case_table(comparison: Comparison, cases: list[Case]) -> list[str]:
    rows = []
    for case in cases:
        ours, other, ratio = comparison.ours.get(case), comparison.other.get(case), comparison.ratio(case)
        times = [f"{row.microseconds:,.1f}" if row else "" for row in (ours, other)]
        cells = [f"`{other.resource}`" if other else "", f"{ratio:.2f}" if ratio else ""]
        rows.append([f"`{case.problem}`", str(case.degree or ""), power(case.size), *times, *cells])
    return markdown(["Case", "Degree", "Unknowns", "Sumac, µs", "libCEED, µs", "Its best resource", "Ratio"], rows)


def write_sizes(comparison: Comparison, figures: list[Figure]) -> list[str]:
    return ["![Throughput against size](plots/size.svg)", "", *case_table(comparison, figures[0].cases)]


def write_survey(comparison: Comparison, figures: list[Figure]) -> list[str]:
    (figure,) = figures
    lines = [f"The mean ratio of the survey's {len(figure.cases)} rows is {summary(comparison, figure)}.", ""]
    return lines + case_table(comparison, figure.cases)


def sweep(problems: str, degrees: Iterable[int], size: float, **choices: str) -> list[Case]:
    return [Case(problem, degree, size, **choices) for problem, degree in product(problems.split(","), degrees)]


def in_words(words: list[str]) -> str:
    *most, last = dict.fromkeys(words)
    return f"{', '.join(most)} and {last}" if most else last


def figure(remark: str, cases: list[Case], **against: str) -> Figure:
    """A figure whose label names its problems and degrees."""
    degrees = sorted({case.degree for case in cases})
    is_range = len(degrees) > 2 and degrees[-1] - degrees[0] == len(degrees) - 1
    listed = f"{degrees[0]} to {degrees[-1]}" if is_range else in_words([str(degree) for degree in degrees])
    label = f"{in_words([f'`{case.problem}`' for case in cases])} at degree{'s' * (len(degrees) > 1)} {listed}"
    return Figure(f"{label}, {remark}" if remark else label, cases, against or None)


def degree_figures(degrees: list[int], size: float) -> list[Figure]:
    problems = [*BAKE_OFF.split(","), "solid", "mesh", "tet"]
    each = [
        Figure(f"`{name}`", sweep(name, [p for p in degrees if name != "tet" or p <= 6], size)) for name in problems
    ]
    return [Figure("`bp1` to `bp6`", sweep(BAKE_OFF, degrees, size)), *each]


def other_figures(size: float) -> list[Figure]:
    shuffled = sweep("bp1,bp3", [2, 4], size, order="shuffled")
    along_axes = sweep("bp1,bp3,bp4,bp5", [2, 4], size, order="lex")
    return [
        figure("", sweep("bp3", [10, 12, 15], size)),
        figure("", sweep("mass2d,diffusion2d", [1, 2, 4, 8], size)),
        figure("", sweep("curl", [1, 2, 3, 4], 0.3 * size)),
        figure("with the elements shuffled", shuffled),
        figure("shuffled, against Sumac's own speed on ordered elements", shuffled, order="touch"),
        figure("with nodes along the axes, against Sumac's own speed by first touch", along_axes, order="touch"),
        figure("as frameworks call them", sweep("bp3,solid", [2, 4], size / 100, action="client")),
        figure(
            "as frameworks call them, against Sumac's plain apply",
            sweep("bp3,solid", [2, 4], size, action="client"),
            action="apply",
        ),
    ]


def device_figures(family: str, size: float) -> list[Figure]:
    shared = sweep("bp1,bp3,bp5,solid,tet", [2, 4], size, resource=f"{family}/shared")
    figures = [
        figure(f"with both libraries on `{family}/shared`", shared),
        figure(f"on `{family}/shared`, against Sumac's default", shared, resource=""),
        figure(
            f"on `{family}/ref`, against Sumac's default",
            sweep("bp3", [4], size, resource=f"{family}/ref"),
            resource="",
        ),
    ]
    if family != "/gpu/opencl":
        opencl = sweep(BAKE_OFF, [1, 2, 4, 8], size, resource="/gpu/opencl")
        figures.append(figure("on OpenCL, against Sumac's default", opencl, resource=""))
    return figures


def thread_figures(size: float) -> list[Figure]:
    threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cases = sweep("bp3", [4], threads * size, resource=f"/cpu/self:threads={threads}")
    return [figure(f"on {threads} threads, against Sumac's default", cases, resource="")]


def assembly_figures(size: float) -> list[Figure]:
    diagonals = sweep("bp3", [2, 4, 6, 8], size / 10, action="diagonal")
    diagonals += sweep("solid,tet", [2, 4], size / 10, action="diagonal")
    matrices = sweep("bp3", [1, 2, 4], size / 50, action="assemble")
    matrices += sweep("solid,tet", [1, 2], size / 50, action="assemble")
    every_degree = sweep("bp3", range(1, 17), size / 10, action="diagonal")
    return [
        Figure("Diagonals: `bp3` at degrees 2, 4, 6 and 8; `solid` and `tet` at 2 and 4", diagonals),
        Figure("Element matrices: `bp3` at degrees 1, 2 and 4; `solid` and `tet` at 1 and 2", matrices),
        figure("the diagonal's speed against that of Sumac's own apply", every_degree, action="apply"),
    ]


def packed_figures(size: float) -> list[Figure]:
    variants = [
        ("bp3", "--mesh=straight", "on a sheared box"),
        ("bp3", "--mesh=mixed", "with a tenth of its elements curved"),
        ("bp3", "--single", "curved, with point data in single precision"),
        ("solid", "--single", "likewise"),
    ]
    return [figure(text, sweep(name, [1, 2, 4, 7], size, option=option), option="") for name, option, text in variants]


def sections(resource: str, survey: list[Case], scale: float) -> dict[str, Section]:
    """`survey` has the usual sizes, which are a GPU's. A CPU's are a tenth as large."""
    on_gpu = resource.startswith("/gpu")
    scale *= 1 if on_gpu else 0.1
    size, family = 1e7 * scale, "/".join(resource.split(":")[0].split("/")[:3])
    degrees = list(range(1, 9)) if on_gpu else [1, 2, 4, 6, 8]
    shares = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]
    sizes = [Case(name, 4, max(1, share * size)) for name, share in product(["bp1", "bp3"], shares)]
    others = other_figures(size) + (device_figures(family, size) if on_gpu else thread_figures(size))
    scaled_survey = [case._replace(size=case.size * scale) for case in survey]
    return {
        "apply": Section("Applying an operator", write_degrees, degree_figures(degrees, size)),
        "sizes": Section("Small problems", write_sizes, [Figure("", sizes)]),
        "others": Section("Other operators, orders and resources", write_summaries, others),
        "assembly": Section("Diagonals and matrices", write_summaries, assembly_figures(size)),
        "packed": Section("Packed point data", write_summaries, packed_figures(size)),
        "survey": Section("The calls of real clients", write_survey, [Figure("", scaled_survey)]),
    }


def write(comparison: Comparison, chosen: Iterable[Section]) -> str:
    lines = []
    for section in chosen:
        lines += [f"### {section.title}", "", *section.write(comparison, section.figures)]
    if comparison.notes:
        lines += ["### Runs that are left out", "", *(f"- {note}" for note in comparison.notes), ""]
    return "\n".join(lines)
