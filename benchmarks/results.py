"""The benchmark's rows, as a results file holds them, and the comparison of two libraries' files."""

from dataclasses import dataclass, field
from math import isclose
from pathlib import Path
from typing import NamedTuple

MARK = "# run"  # Starts the line that says what was asked of `bench`; its output follows.


class Case(NamedTuple):
    problem: str
    degree: int
    size: float  # The unknowns that were asked for.
    action: str = "apply"
    order: str = "touch"
    resource: str = ""  # Empty for the best of those on the command line.
    option: str = ""  # Of `bench`, such as --single.

    def __str__(self) -> str:
        unusual = [
            word for word in (self.action, self.order, self.resource, self.option) if word not in ("apply", "touch", "")
        ]
        return ", ".join([f"`{self.problem}` at degree {self.degree}", f"{self.size:g} unknowns", *unusual])


class Row(NamedTuple):
    resource: str
    unknowns: int
    setup_seconds: float
    microseconds: float
    throughput: float  # Millions of unknowns a second.
    bandwidth: float  # GB/s.
    checksum: float


Table = dict[Case, Row]
Run = tuple[Case, str]  # A case, and the resource that it runs on.


@dataclass
class Results:
    rows: list[tuple[Case, Row]] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    failures: dict[Run, str] = field(default_factory=dict)


def heading(run: Run) -> str:
    case, resource = run
    return "\t".join(map(str, [MARK, resource, *case])) + "\n"


def read(path: Path) -> Results:
    """Also reads plain output of `bench`, whose rows are then told apart by their unknowns."""
    results, asked, resource = Results(), None, ""
    for line in path.read_text().splitlines() if path.exists() else []:
        first, *rest = line.split("\t") if line.startswith("#") else line.split() or ["#"]
        if first == MARK:
            resource, problem, degree, size, *choices = rest
            asked = Case(problem, int(degree), float(size), *choices)
            results.runs.append((asked, resource))
        elif not first.startswith("#"):
            row = Row(resource, int(rest[1]), *map(float, rest[2:]))
            case = asked or Case("", 0, row.unknowns)
            results.rows.append((case._replace(problem=first, degree=int(rest[0])), row))
        elif asked and rest and rest[-1] in ("failed", "timed out"):
            results.failures[asked, resource] = rest[-1]
    return results


def fastest(rows: list[tuple[Case, Row]]) -> Table:
    table: Table = {}
    for case, row in rows:
        if case not in table or row.microseconds < table[case].microseconds:
            table[case] = row
    return table


class Comparison:
    """Each library's fastest row of each case, among those with the right checksum, and notes on the rest."""

    def __init__(self, ours: Results, other: Results) -> None:
        self.notes: list[str] = []
        self.is_sound = not ours.failures
        self.expected = {case._replace(resource=""): row.checksum for case, row in reversed(ours.rows)}
        self.ours = self._best("Sumac", ours)
        self.other = self._best("libCEED", other)

    def _best(self, library: str, results: Results) -> Table:
        for (case, resource), failure in results.failures.items():
            self.notes.append(f"{case}: {library}'s `{resource}` {failure}.")
        agreeing = []
        for case, row in results.rows:
            expected = self.expected.get(case._replace(resource=""), row.checksum)
            if isclose(row.checksum, expected, rel_tol=1e-7):
                agreeing.append((case, row))
            else:
                self.is_sound = False
                self.notes.append(
                    f"{case}: the checksums differ; {library}'s `{row.resource}` has {row.checksum}, not {expected}."
                )
        return fastest(agreeing)

    def ratio(self, case: Case) -> float | None:
        """Sumac's speed over the other library's, if both have a row."""
        if case not in self.ours or case not in self.other:
            return None
        return self.other[case].microseconds / self.ours[case].microseconds

    def roofline(self) -> float:
        """The GB/s of a long vector update, or zero if that was not measured."""
        return max((row.bandwidth for case, row in self.ours.items() if case.problem == "stream"), default=0)
