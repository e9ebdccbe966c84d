"""The objects of the libCEED API, thinly. The C headers are their reference."""

from .basis import Basis
from .context import Ceed
from .library import Error, EvalMode, Topology
from .operator import ACTIVE, Operator
from .qfunction import QFunction
from .restriction import Restriction
from .vector import Vector

__all__ = ["ACTIVE", "Basis", "Ceed", "Error", "EvalMode", "Operator", "QFunction", "Restriction", "Topology", "Vector"]
