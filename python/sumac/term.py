"""One integral of a residual, as the library's operators."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import forms
from .ceed import ACTIVE, Basis, Ceed, Operator, QFunction, Restriction, Vector
from .ceed.operator import Binding
from .coefficients import FieldSlot, Parameter, Values
from .elements import element
from .forms import Form, Integrand
from .geometry import geometry
from .kernel import STORED_GEOMETRY, WEIGHT, Kernel, Port
from .mesh import Domain
from .space import Field, Space


class Term:
    """A form on a domain. With no `state`, the form has no `u` or `v` of its own, and `space` tests it as it is."""

    def __init__(
        self,
        ceed: Ceed,
        space: Space,
        state: FieldSlot | None,
        form: Form,
        domain: Domain,
        quadrature: int | None,
        coefficients: Mapping[str, Any],
    ) -> None:
        self.ceed, self.space, self.domain = ceed, space, domain
        space.nodes_in(domain)
        _check_names(coefficients, state)
        given = coefficients.items()
        self.fields = {name: FieldSlot(name, ceed, v.space) for name, v in given if isinstance(v, Field)}
        self.parameters = {name: Parameter(name, v) for name, v in given if name not in self.fields}
        self._slots = {**self.fields, **({"u": state} if state else {})}
        self._shapes = self._list_shapes(has_test=state is not None)
        self.integrand = forms.parse(form, self._shapes)
        for name in coefficients:
            if not {name, f"grad_{name}"} & self.integrand.named:
                raise TypeError(f"A value is given for {name}, which the form does not take")
        self._check_sides()
        self.quadrature = self._default_quadrature() if quadrature is None else quadrature
        if not isinstance(self.quadrature, int | np.integer) or self.quadrature < 0:
            raise ValueError(f"quadrature is {quadrature!r}; it must be the degree that is integrated exactly")

        self._discretizations: dict[tuple[int, int], tuple[Restriction, Basis]] = {}
        self._qfunctions: list[QFunction] = []
        self._context = b""
        self._gradients: dict[str, Operator] = {}
        self._kernel, self._qfunction = self._compile(self.integrand)
        self.operator = self._bind(self._kernel, self._qfunction, "u" if state else None)

    def copy_values(self, coefficients: Mapping[str, Any]) -> Values:
        """Checked copies of those coefficients that this term has."""
        own: dict[str, FieldSlot | Parameter] = {**self.fields, **self.parameters}
        return {name: own[name].copy(value) for name, value in coefficients.items() if name in own}

    def load(self, values: Values) -> None:
        """Has all of the term's operators use these values."""
        for name, slot in self.fields.items():
            slot.load(values[name])
        context = b"".join(np.asarray(values[name]).tobytes() for name in self.parameters)
        if context != self._context:
            for qfunction in self._qfunctions:
                qfunction.set_context(context)
            self._context = context

    @functools.cached_property
    def jacobian(self) -> Operator | None:
        """The derivative by `u`, if it is not zero. That of a linear form need not evaluate the state."""
        linear = self.integrand.linear_part
        if not (linear or self.integrand).reads("u"):
            return None
        return self._bind(*self._compile(linear), "u") if linear else self.operator.jacobian(self._slots["u"].vector)

    def gradient(self, field: str) -> Operator:
        """The transpose of the derivative by a field that the integrand reads."""
        if field not in self._gradients:
            by_field = self._bind(self._kernel, self._qfunction, field)
            self._gradients[field] = by_field.jacobian(self.fields[field].vector).transpose()
        return self._gradients[field]

    def _list_shapes(self, has_test: bool) -> dict[str, tuple[int, ...]]:
        dim = self.space.mesh.dim
        spaces = {name: slot.space for name, slot in self._slots.items()}
        spaces |= {"v": self.space} if has_test else {}
        shapes: dict[str, tuple[int, ...]] = {"x": (dim,)} if self.domain.facets is None else {"x": (dim,), "n": (dim,)}
        for name, space in spaces.items():
            if not space.mesh.matches(self.space.mesh):
                raise ValueError(f"The field {name} is on another mesh")
            shapes |= {name: space.value_shape, f"grad_{name}": (*space.value_shape, dim)}
        return shapes | {name: parameter.shape for name, parameter in self.parameters.items()}

    def _check_sides(self) -> None:
        by_cell = [name for name, slot in self._slots.items() if not slot.space.degree]
        for name in ["n", *by_cell]:
            if self.integrand.reads(name) and self.domain.has_two_sides:
                raise ValueError(f"The form reads {name}, which has two values on the domain's facets inside the mesh")

    def _default_quadrature(self) -> int:
        """Exact for the product of two fields, or on straight simplices for that of their gradients, if that is all."""
        mesh = self.space.mesh
        degree = max(
            [
                mesh.order * self.integrand.reads("x"),
                self.space.degree,
                *(slot.space.degree for slot in self._slots.values()),
            ]
        )
        varying = {name for name, slot in self._slots.items() if slot.space.degree} | {"x", "v"}
        has_values = varying.intersection([*self.integrand.inputs, *self.integrand.outputs])
        if mesh.is_affine:
            return 2 * degree if has_values else 2 * max(degree - 1, 0)
        return 2 * max(degree, mesh.order)

    def _compile(self, integrand: Integrand) -> tuple[Kernel, QFunction]:
        sizes = [int(np.prod(parameter.shape)) for parameter in self.parameters.values()]
        offsets = {name: sum(sizes[:i]) for i, name in enumerate(self.parameters)}
        mesh = self.space.mesh
        kernel = Kernel(integrand, self._shapes, offsets, geometry(mesh.dim, self.domain.shape.dim), mesh.is_affine)
        qfunction = kernel.qfunction(self.ceed)
        if sizes:
            qfunction.set_context(self._context or np.zeros(sum(sizes)))
            self._qfunctions.append(qfunction)
        return kernel, qfunction

    def _bind(self, kernel: Kernel, qfunction: QFunction, active: str | None) -> Operator:
        ports = {**kernel.inputs, **kernel.outputs}
        return Operator.from_fields(qfunction, {name: self._binding(port, active) for name, port in ports.items()})

    def _binding(self, port: Port, active: str | None) -> Binding:
        if port.source == WEIGHT:
            return None, self._discretize(self.space)[1], None
        if port.source == STORED_GEOMETRY:
            return self._stored_geometry
        if port.source == "x":
            return self._coordinates
        if port.source == "v":
            return *self._discretize(self.space), ACTIVE
        slot = self._slots[port.source]
        return *self._discretize(slot.space), ACTIVE if port.source == active else slot.vector

    def _discretize(self, space: Space) -> tuple[Restriction, Basis]:
        """Fields in equal spaces get the same two objects, by which the library knows that they can share work."""
        key = space.degree, space.components
        if key not in self._discretizations:
            offsets = space.nodes_in(self.domain) * space.components
            self._discretizations[key] = (
                Restriction.from_offsets(self.ceed, offsets, space.size, space.components),
                element(self.domain.shape, space.degree).basis(self.ceed, space.components, self.quadrature),
            )
        return self._discretizations[key]

    @functools.cached_property
    def _coordinates(self) -> Binding:
        mesh = self.space.mesh
        return *self._discretize(Space(mesh, mesh.order, mesh.dim)), Vector(self.ceed, mesh.points.ravel())

    @functools.cached_property
    def _stored_geometry(self) -> Binding:
        """A straight simplex has one set of values. The library sees that they repeat, and reads them once."""
        mesh, shape = self.space.mesh, self.domain.shape
        values = geometry(mesh.dim, shape.dim).of_simplices(mesh.points[self.domain.select(mesh.nodes, 1)])
        (cells, size), points = values.shape, self._discretize(self.space)[1].points
        strides = 1, points, points * size
        if self.ceed.resource.startswith("/gpu"):
            values, strides = values.T, (1, points * cells, points)
        restriction = Restriction.strided(self.ceed, cells, points, size, strides)
        return restriction, None, Vector(self.ceed, np.repeat(values.ravel(), points))


def _check_names(coefficients: Mapping[str, Any], state: FieldSlot | None) -> None:
    for name in coefficients:
        if name in ("v", "x", "n", "f0", "f1") or (state and name == "u") or name.startswith(("grad_", "sumac_")):
            raise ValueError(f"A coefficient cannot be called {name}, which has its own meaning in a form")
