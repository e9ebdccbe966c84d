"""Matrix-free high-order finite elements, on CPUs and GPUs."""

from . import ceed
from .algebra import det, inner, inv
from .ceed import Ceed, Error
from .grid import box
from .linearization import Linearization
from .mesh import Domain, Mesh
from .newton import ConvergenceError, solve
from .output import plot, to_meshio
from .residual import Residual, integrate
from .space import Field, Space

__version__ = ceed.library.version()

__all__ = [
    "Ceed",
    "ConvergenceError",
    "Domain",
    "Error",
    "Field",
    "Linearization",
    "Mesh",
    "Residual",
    "Space",
    "box",
    "ceed",
    "det",
    "inner",
    "integrate",
    "inv",
    "plot",
    "solve",
    "to_meshio",
]
