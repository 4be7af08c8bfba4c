"""Public knowledge, matched by name to the tables of a local network."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lazybook.bayes.blending import Offer
from lazybook.bayes.counting import Family, count, normalise
from lazybook.bayes.cpt import CPT
from lazybook.bayes.display import title_of
from lazybook.bayes.information import Sample
from lazybook.bayes.origin import Origin
from lazybook.bayes.published import States
from lazybook.bayes.report import Use
from lazybook.bayes.survey import Columns, Survey
from lazybook.tables.band_labels import respelled
from lazybook.tables.columns import kind_of
from lazybook.tables.states import Variable, states_of

_LEAST_SMOOTHING = 1e-12  # a state with no local rows must still get its published vote


@dataclass(frozen=True)
class Public:
    """Some published tables and a survey, in the spelling of our columns.

    Attributes
    ----------
    states : every state that the tables give to each variable
    surveyed : what the survey holds in each of our columns
    """

    ours: Columns = field(default_factory=dict)
    cpts: Sequence[CPT] = ()
    states: States = field(default_factory=dict)
    survey: Survey | None = None
    surveyed: Columns | None = None

    @classmethod
    def of(cls, public: Any, ours: Columns, weights: np.ndarray) -> "Public":
        """Check a classifier's ``public=`` against its training columns, of which the class is the last."""
        items = public if isinstance(public, list | tuple) else [public]
        cpts = [item for item in items if isinstance(item, CPT)]
        surveys = [item for item in items if not isinstance(item, CPT)]
        if len(surveys) > 1 or not all(isinstance(item, Survey | pd.DataFrame) for item in surveys):
            raise ValueError(
                "public must be a list of CPTs, or a survey's rows, or a list of CPTs and one survey; "
                "see lb.CPT.from_table, and lb.Survey for rows in chunks"
            )
        states: States = {}
        cpts = [_in_our_spelling(cpt, ours, weights, states) for cpt in cpts]
        if not surveys:
            if cpts and not states:
                raise ValueError(
                    f"the public table {cpts[0].title} names {_strangers(cpts[0], ours)[0]!r}, but the "
                    f"variables are {list(ours)}; target= sets the name of the class"
                )
            return cls(ours, cpts, states)
        survey = surveys[0] if isinstance(surveys[0], Survey) else Survey(surveys[0])
        return cls(ours, cpts, states, survey, survey.values(ours))

    def uses(
        self, variables: Sequence[Variable], families: Sequence[Family], sample: Sample, smoothing: float
    ) -> list[Use]:
        """What each table has for the local ones, or why it has nothing. A node takes the first on offer."""
        local = _Local(variables, families, sample, max(smoothing, _LEAST_SMOOTHING))
        uses: list[Use] = []
        for cpt in self.cpts:
            uses += self._from_table(cpt, local, {use.node: use for use in uses if use.offer})
        if unused := [f"{use.title}, as {use.origin.note}" for use in uses if use.title not in _used(uses)]:
            warnings.warn(f"public tables not used: {'; '.join(unused)}", stacklevel=3)
        if self.survey is not None:
            uses += self._from_survey(self.survey, local, {use.node for use in uses if use.offer})
        return uses

    def _from_table(self, cpt: CPT, local: "_Local", taken: dict[int | None, Use]) -> list[Use]:
        def refusal(reason: str) -> Use:
            return Use(cpt.title, replace(cpt.origin, note=reason))

        if strangers := _strangers(cpt, self.ours):
            return [refusal(f"our rows have no column {strangers[0]!r}")]
        family = [local.names.index(name) for name in cpt.family]
        nodes = family[-1:]
        if family[-1] == local.target and cpt.parents:
            nodes = [v for v in family[:-1] if local.target in local.families[v]]
            nodes += [local.target] if set(local.families[local.target][:-1]) & set(family) else []
        uses = []
        for node in nodes:
            if node in taken and taken[node].title == cpt.title:
                raise ValueError(f"two public tables are {cpt.title}; keep one")
            reason = local.obstacle(node, family)
            if node in taken:
                reason = f"{taken[node].title} came first for {local.names[node]!r}"
            uses.append(refusal(reason) if reason else _recast(cpt, family, node, local))
        return uses or [refusal(f"in this network no edge joins {cpt.child!r} to {list(cpt.parents)}")]

    def _from_survey(self, survey: Survey, local: "_Local", taken: set[int | None]) -> list[Use]:
        held = [v for v, name in enumerate(local.names) if name in (self.surveyed or ())]
        reasons = {v: local.obstacle(v, held) for v in range(len(local.names)) if v not in taken}
        parts = {v: tuple(u for u in local.families[v] if u in held) for v in reasons if not reasons[v]}
        counted = dict(zip(parts, survey.counts(self.ours, local.variables, [*parts.values()]), strict=True))
        uses = []
        for v, reason in reasons.items():
            title = title_of([local.names[u] for u in parts.get(v, local.families[v])])
            if reason or not counted[v][0].any():
                uses.append(Use(title, Origin("counted", survey.source, note=reason or "no row fills it")))
                continue
            cells, rows = counted[v]
            origin = Origin("counted", survey.source, float(rows.sum()))
            origin = origin.noting("counted with the survey's weights" * (survey.weights is not None))
            uses.append(local.use(title, origin, parts[v], cells, np.ones(cells.shape[-1], bool), rows))
        if not taken and not _used(uses):
            raise ValueError(
                f"the survey's columns {list(self.surveyed or ())} fill no table: it needs the class too, "
                f"which is called {local.names[-1]!r}; target= sets that name"
            )
        return uses


@dataclass(frozen=True)
class _Local:
    """The local network and its rows. The class is the last variable."""

    variables: Sequence[Variable]
    families: Sequence[Family]
    sample: Sample
    smoothing: float

    @property
    def names(self) -> list[Hashable]:
        return [variable.name for variable in self.variables]

    @property
    def target(self) -> int:
        return len(self.variables) - 1

    def shares(self, columns: Sequence[int]) -> np.ndarray:
        """How common each combination of some variables is in our rows."""
        cells = count(self.sample.codes, self.sample.sizes, columns, self.sample.weights) + self.smoothing
        return np.asarray(cells / cells.sum())

    def obstacle(self, node: int, held: Sequence[int]) -> str:
        """Why figures about these variables cannot serve a node, if they cannot."""
        lacking = [v for v in self.families[node] if v not in held]
        if node in lacking:
            return f"it has no column {self.names[node]!r}"
        if lacking and self.target in (node, *lacking):
            link = self.target if node != self.target else lacking[0]
            return f"it lacks the parent {self.names[link]!r}, and would erase that link to the class"
        return ""

    def use(
        self,
        title: str,
        origin: Origin,
        held: Sequence[int],
        cells: np.ndarray,
        listed: np.ndarray,
        rows: np.ndarray,
    ) -> Use:
        """The offer of cells with an axis for each member of a family that is held."""
        family = self.families[held[-1]]
        shares = normalise(cells) * cells.any(axis=-1, keepdims=True)
        if lacking := [v for v in family if v not in held]:
            new, old = ([family.index(v) for v in each] for each in (lacking, held))
            parts = np.expand_dims(self.shares(lacking), old)
            shares, rows = (
                np.expand_dims(shares, new) * np.ones(parts.shape),
                np.expand_dims(rows, new) * parts,
            )
            origin = origin.noting(f"repeated for every {' and '.join(str(self.names[v]) for v in lacking)}")
        return Use(title, origin, family[-1], Offer(shares, listed, rows))


def _recast(cpt: CPT, family: list[int], node: int, local: _Local) -> Use:
    """A published table as the table of one of its variables, by way of their joint distribution."""
    states = {local.names[v]: local.variables[v].states for v in family}
    held, turned = [v for v in local.families[node] if v in family], node != family[-1]
    extra = tuple(axis for axis, v in enumerate(family) if v not in held)

    def summed(cells: np.ndarray) -> np.ndarray:
        kept = [v for v in family if v in held]
        return cells.sum(axis=extra).transpose([kept.index(v) for v in held])

    def of_parents(cells: np.ndarray) -> np.ndarray:
        return cpt.laid_out(cells, states).sum(axis=-1, keepdims=True)

    values, covered = cpt.laid_out(cpt.values, states), cpt.laid_out(np.ones(cpt.values.shape), states)
    withheld = cpt.laid_out(cpt.withheld, states)
    if cpt.joint is not None:
        whose, parents = "the given", of_parents(cpt.joint)
    elif cpt.counts is not None and not turned:
        whose, parents = "its own", of_parents(cpt.counts)
    else:
        whose, parents = "our", local.shares(family[:-1])[..., None]
    joint = parents * values
    # Counts may be weighted up to a population, so where the sample size is known they only share it out.
    asked = joint if cpt.counts is None else cpt.laid_out(cpt.counts, states)
    n = cpt.origin.n if cpt.origin.n is not None or cpt.counts is None else float(cpt.counts.sum())
    listed = np.asarray(summed(covered).reshape(-1, local.sample.sizes[node]).any(axis=0))
    known = summed(withheld) == 0
    if turned:
        known = known.reshape(-1, len(listed)).all(axis=0)
        listed &= known
    rows = (summed(asked) * known).sum(axis=-1, keepdims=True)
    rows = np.full(rows.shape, np.inf) if n is None else rows * n / (asked.sum() or 1)
    origin = replace(cpt.origin, n=n)
    for each in (local.variables[v] for v in family):
        if each.bands and (strays := [s for s in cpt.states[each.name] if s not in each.bands.labels]):
            origin = origin.noting(f"not read as bands of {each.name}: {', '.join(map(repr, strays))}")
    if turned:
        given = " and ".join(map(str, cpt.parents))
        origin = origin.noting(
            f"reversed by Bayes' rule with {whose} shares of {given}; our class prior kept"
        )
    if extra:
        over = " and ".join(str(cpt.family[axis]) for axis in extra)
        origin = origin.noting(f"averaged over {over}" + ("" if turned else f" with {whose} shares"))
    return local.use(cpt.title, origin, held, summed(joint) * known, listed, rows)


def _in_our_spelling(cpt: CPT, ours: Columns, weights: np.ndarray, states: States) -> CPT:
    """The table with our names and labels, or those of earlier tables. Its states are added to ``states``."""
    if names := respelled(cpt.family, ours):
        *parents, child = family = [names.get(name, name) for name in cpt.family]
        own = dict(zip(family, cpt.states.values(), strict=True))
        cpt = replace(cpt, child=child, parents=tuple(parents), states=own)
    if _strangers(cpt, ours):
        return cpt
    for name in cpt.family:
        many = kind_of(ours[name]) == "numeric" and ours[name].nunique() > len(cpt.states[name]) + 100
        known = [*(() if many else states_of(ours[name])), *states.get(name, ())]
        if labels := respelled(cpt.states[name], known):
            cpt = cpt.relabelled({name: labels})
    if cpt.guessed is not None:
        column, sizes = ours[cpt.child], None
        if cpt.child == [*ours][-1]:
            sizes = np.array([weights[(column == state).to_numpy()].sum() for state in states_of(column)])
        cpt = cpt.completed(states_of(column), sizes)
    for name, labels_of_name in cpt.states.items():
        states[name] = tuple(dict.fromkeys(states.get(name, ()) + labels_of_name))
    return cpt


def _strangers(cpt: CPT, ours: Columns) -> list[Hashable]:
    return [name for name in cpt.family if name not in ours]


def _used(uses: Sequence[Use]) -> set[str]:
    return {use.title for use in uses if use.offer}
