"""Draws throughput against degree or size."""

from math import ceil
from pathlib import Path

from results import Case, Comparison

TITLES = {
    "bp1": "Mass matrix",
    "bp2": "Mass matrix, 3 components",
    "bp3": "Diffusion",
    "bp4": "Diffusion, 3 components",
    "bp5": "Spectral-element diffusion",
    "bp6": "The same, 3 components",
    "solid": "Hyperelastic solid",
    "mesh": "Diffusion, no stored geometry",
    "tet": "Diffusion on tetrahedra",
}
AXES = {"degree": "Polynomial degree", "unknowns": "Unknowns"}


def draw(comparison: Comparison, cases: list[Case], axis: str, path: Path) -> None:
    """A panel for each problem, with the throughput at which its bytes would move as fast as a vector update's."""
    problems = list(dict.fromkeys(case.problem for case in cases if case in comparison.ours))
    if not problems:
        return
    import matplotlib.pyplot as plt  # Only here, so that measuring does not need it.

    plt.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False}
    )
    bandwidth, columns = comparison.roofline(), min(len(problems), 3)
    lines = ceil(len(problems) / columns)
    figure = plt.figure(figsize=(max(3.1 * columns, 6), 2.2 * lines + 0.8), layout="constrained")
    for index, problem in enumerate(problems):
        panel = figure.add_subplot(lines, columns, index + 1, xscale="log" if axis == "unknowns" else "linear")
        panel.set_title(TITLES.get(problem, problem), fontsize="medium")
        for table, name, colour in (comparison.ours, "Sumac", "#b2182b"), (comparison.other, "libCEED", "#2166ac"):
            shown = sorted(case for case in cases if case.problem == problem and case in table)
            rows = [table[case] for case in shown]
            places = [table[case].unknowns if axis == "unknowns" else case.degree for case in shown]
            panel.plot(places, [row.throughput / 1e3 for row in rows], "o-", color=colour, label=name, markersize=4)
            # Arithmetic bounds one core, and the problem `mesh` everywhere.
            is_streamed = problem != "mesh" and all(row.bandwidth and row.resource.startswith("/gpu") for row in rows)
            if table is comparison.ours and is_streamed:
                roof = [row.throughput / 1e3 * bandwidth / row.bandwidth for row in rows]
                panel.plot(places, roof, "--", color="grey", label=f"limit set by the memory's {bandwidth:,.0f} GB/s")
        panel.set_ylim(bottom=0)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.supxlabel(AXES[axis])
    figure.supylabel("Billions of unknowns a second")
    figure.savefig(path, metadata={"Date": None})
