"""The terms of a residual and its fixed values, as they stood at one time."""

import functools
from dataclasses import dataclass

from .ceed import Operator, Vector
from .ceed.vector import Map
from .coefficients import FieldSlot, Values
from .constraints import Constraints
from .term import Term


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The coefficients of each term and, for a derivative, the state."""

    values: list[Values]
    state: Vector | None = None


class Workspace:
    """What all versions of a residual share. Its operators read the snapshot that was loaded last."""

    def __init__(self, state: FieldSlot) -> None:
        self.state, self.ceed = state, state.vector.ceed
        self.map = Map(self.ceed, state.space.size, state.space.size)
        self.loaded: Snapshot | None = None


class System:
    """Never changes, so a linearization outlives later changes to its residual. Callers hold the context's lock."""

    def __init__(self, workspace: Workspace, terms: list[Term], constraints: Constraints | None) -> None:
        self.workspace, self.terms, self.constraints = workspace, terms, constraints

    def load(self, snapshot: Snapshot) -> None:
        workspace = self.workspace
        if workspace.loaded is snapshot:
            return
        workspace.loaded = None
        for term, values in zip(self.terms, snapshot.values, strict=True):
            term.load(values)
        if snapshot.state is not None:
            workspace.state.load(snapshot.state)
        workspace.loaded = snapshot

    @property
    def is_linear(self) -> bool:
        return all(term.integrand.linear_part or not term.integrand.reads("u") for term in self.terms)

    @functools.cached_property
    def operator(self) -> Operator:
        return self.sum([term.operator for term in self.terms], "The residual has no form; add one")

    @functools.cached_property
    def jacobian(self) -> Operator:
        return self.sum([term.jacobian for term in self.terms if term.jacobian], "No form depends on u")

    @functools.cached_property
    def transpose(self) -> Operator:
        return self.jacobian.transpose()

    def sum(self, operators: list[Operator], if_none: str) -> Operator:
        if not operators:
            raise ValueError(if_none)
        return operators[0] if len(operators) == 1 else Operator.sum(self.workspace.ceed, operators)
