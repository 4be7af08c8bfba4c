"""The Bayesian network classifier, into which public tables can be injected."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from lazybook.bayes.blending import Injected
from lazybook.bayes.cells import Cells
from lazybook.bayes.coded import CodedNetwork
from lazybook.bayes.counting import Family, normalise, require_amount, require_room
from lazybook.bayes.cpt import CPT
from lazybook.bayes.estimator import DiscreteClassifier
from lazybook.bayes.explanation import Explanation, explain
from lazybook.bayes.information import Sample
from lazybook.bayes.network import BayesianNetwork
from lazybook.bayes.origin import Origin
from lazybook.bayes.public import Public
from lazybook.bayes.report import Report
from lazybook.bayes.structure import find_families
from lazybook.bayes.tempering import find_weights, tempered
from lazybook.bayes.trust import inject
from lazybook.tables.columns import Table, as_one_row
from lazybook.tables.states import Bins, Variable, as_frame, plain
from lazybook.tables.targets import as_copies, encode_labels


class BayesNetClassifier(DiscreteClassifier):
    """Predicts the most probable class under a Bayesian network. Gaps are summed out.

    Parameters
    ----------
    structure : "naive", "tan", "kdb", "cheng", or a list of (parent, child) edges
    smoothing : added to every cell of every local table, the class's included
    bins : how many bands a numeric column is cut into, or ``{column: number or cut points}``
    public : a list of CPTs, survey rows (a DataFrame or a :class:`Survey`), or a list with both
    trust : "auto" (learned per table), "replace", or a number of imagined rows per parent combination
    target : the name of the class node; by default y's name, else "class"
    k : for "kdb", how many attributes each attribute has as parents
    threshold : for "cheng", the least information, in bits, that counts as a dependence
    attribute_weights : the power of each table's factor: "information", "likelihood" or ``{column: weight}``

    Attributes
    ----------
    network_ : the fitted :class:`BayesianNetwork`; each table's ``origin`` says what was injected
    target_ : the name of its class node
    attribute_weights_ : ``{column: weight}`` for the class's children; ``network_`` is not weighted

    >>> X, y = [["hi"], ["lo"], ["hi"], ["hi"]], ["no", "no", "yes", "yes"]
    >>> model = BayesNetClassifier(smoothing=0).fit(X, y)
    >>> model.predict_proba([["hi"], [None]]).round(2).tolist()
    [[0.33, 0.67], [0.5, 0.5]]
    """

    def __init__(
        self,
        structure: Any = "naive",
        smoothing: float = 1,
        bins: Bins = 4,
        public: Any = None,
        trust: str | float = "auto",
        target: Hashable = None,
        k: int = 2,
        threshold: float = 0.01,
        attribute_weights: Any = None,
    ) -> None:
        self.structure = structure
        self.smoothing = smoothing
        self.bins = bins
        self.public = public
        self.trust = trust
        self.target = target
        self.k = k
        self.threshold = threshold
        self.attribute_weights = attribute_weights

    def fit(self, X: Table, y: Any, sample_weight: Any = None) -> Self:
        """Find the structure, count the tables and inject the public ones. A weight is a number of copies."""
        self.check_settings()
        for fitted in ("coded_", "network_"):  # a refused fit must not leave old tables under a new coding
            self.__dict__.pop(fitted, None)
        table = as_frame(X)
        target = self.target_name(table, y)
        public = Public()
        if self.public is not None:
            classes, labels = encode_labels(y, len(table))
            declared = y.dtype if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype) else None
            ours = {**dict(table.items()), target: pd.Series(classes[labels], dtype=declared)}
            public = Public.of(self.public, ours, as_copies(sample_weight, len(table)))
        codes, weights = self._code_training_rows(
            table, y, sample_weight, public.states, public.surveyed, target
        )
        variables = [*self.coding_.variables, Variable(target, tuple(map(plain, self.classes_)))]
        names, sizes = [each.name for each in variables], [len(each.states) for each in variables]
        sample = Sample(codes, sizes, None if sample_weight is None else weights)
        families, smoothing = self.find_families(sample, names), float(self.smoothing)
        uses = public.uses(variables, families, sample, smoothing)
        counts = Cells(families, sizes).count(codes, weights)
        offers = {use.node: use.offer for use in uses if use.offer and use.node is not None}
        injected = inject(counts, offers, families, sample, self.trust, smoothing)
        tables, powers = self.weighted_network(counts, injected, families, sample, names)
        self.attribute_weights_ = {names[v]: power for v, power in powers.items()}
        self._variables, self._uses, self._counts, self._injected = variables, uses, counts, injected
        self.target_, self._smoothing, self.coded_ = target, smoothing, tables
        return self

    @cached_property
    def network_(self) -> BayesianNetwork:
        """The tables with their names and origins. Prediction needs neither, so it is built on demand."""
        check_is_fitted(self)
        sources = {use.node: use.origin for use in self._uses if use.offer}
        return BayesianNetwork(self._table(v, sources.get(v)) for v in range(len(self._variables)))

    def predict_proba(self, X: Table) -> np.ndarray:
        """Each class's probability, in the order of ``classes_``. An impossible row gets the prior."""
        codes = self._code_queries(X)
        return self.coded_.posterior(self.n_features_in_, codes)

    def explain(self, row: Any) -> Explanation:
        """The working for one row: each table's counts and fraction, their product, and the shares."""
        codes = self._code_queries(as_one_row(row))
        return explain(self, codes[0], {v: each.smoothing for v, each in self._injected.items()})

    def report(self) -> Report:
        """Each public table's source, trust and distance from the training rows, or why it was not used."""
        check_is_fitted(self)
        return Report.of(self._uses, self._counts, list(self.network_.cpts.values()))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coded_")

    def _table(self, node: int, public: Origin | None) -> CPT:
        states = {self._variables[v].name: self._variables[v].states for v in self.coded_.families[node]}
        child, parents = [*states][-1], tuple(states)[:-1]
        counts, smoothing = self._counts[node], self._smoothing
        if public is None:
            origin = Origin("counted", None, float(counts.sum()), smoothing)
            return CPT(child, parents, states, normalise(counts, smoothing), origin, counts)
        values, imagined, trust, by_line = self._injected[node]
        if imagined is None:
            origin = Origin("replaced", public.source, public.n)
            return CPT(child, parents, states, values, origin.noting(public.note))
        origin = Origin("blended", public.source, public.n, float(np.min(by_line)), trust)
        return CPT(child, parents, states, values, origin.noting(public.note), counts, imagined)

    def check_settings(self) -> None:
        """Refuse a smoothing or a trust that makes no sense."""
        require_amount("smoothing", self.smoothing)
        if isinstance(self.trust, Real):
            require_amount("trust", self.trust)
        elif not isinstance(self.trust, str) or self.trust not in ("auto", "replace"):
            raise ValueError(f"trust={self.trust!r}; choose 'auto', 'replace' or a number of imagined rows")

    def find_families(self, sample: Sample, names: Sequence[Hashable]) -> list[Family]:
        """This model's structure on some coded rows, of which the class is the last column."""
        families = find_families(self.structure, sample, names, len(names) - 1, self.k, self.threshold)
        for name, family in zip(names, families, strict=True):
            require_room(name, [sample.sizes[v] for v in family])
        return families

    def weighted_network(
        self,
        counts: Sequence[np.ndarray],
        injected: Mapping[int, Injected],
        families: Sequence[Family],
        sample: Sample,
        names: Sequence[Hashable],
    ) -> tuple[CodedNetwork, dict[int, float]]:
        """The network that predicts, from local counts and injected tables; and each table's weight in it."""

        def cells(v: int) -> np.ndarray | None:
            if v not in injected:
                return counts[v] + self.smoothing
            imagined = injected[v].imagined
            return None if imagined is None else counts[v] + injected[v].smoothing + imagined

        tables = [
            injected[v].values if v in injected else normalise(each, self.smoothing)
            for v, each in enumerate(counts)
        ]
        network = CodedNetwork(families, tables)
        weights = find_weights(self.attribute_weights, names, network, sample, cells)
        return tempered(network, weights), weights

    def target_name(self, table: pd.DataFrame, y: Any) -> Hashable:
        """What the class node is called, given these attributes and labels."""
        name = next(each for each in (self.target, getattr(y, "name", None), "class") if each is not None)
        if name in table.columns:
            raise ValueError(
                f"the class is called {name!r}, and so is a column of X; "
                "drop that column, or give the class another name with target="
            )
        return name
