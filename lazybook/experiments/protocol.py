"""The paper's experiment: deal out survey, test and training rows, inject some tables, score, and repeat."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from lazybook.bayes.blending import Offer
from lazybook.bayes.cells import Cells
from lazybook.bayes.classifier import BayesNetClassifier
from lazybook.bayes.counting import Family
from lazybook.bayes.information import Sample
from lazybook.bayes.trust import inject
from lazybook.experiments.drift import Drift
from lazybook.experiments.pool import Pool
from lazybook.tables.columns import Table

BASELINE = "none"  # the name of the empty set of tables
SETTINGS = ["model", "train_size", "injected"]
Score = Callable[[np.ndarray, np.ndarray], float]


class Deal(NamedTuple):
    """The positions of one repeat's rows."""

    survey: np.ndarray
    test: np.ndarray
    train: np.ndarray


def deal(
    n_rows: int,
    repeat: int,
    survey_size: int = 10_000,
    test_size: int = 2_000,
    train_size: int = 100,
    random_state: int = 0,
) -> Deal:
    """Three sets of rows that do not overlap. Changing the survey or training size moves no other set."""
    if survey_size + test_size + train_size > n_rows:
        raise ValueError(
            f"survey_size={survey_size:,}, test_size={test_size:,} and train_size={train_size:,} need "
            f"{survey_size + test_size + train_size:,} rows, but there are {n_rows:,}; make them smaller"
        )
    order = np.random.default_rng([random_state, repeat]).permutation(n_rows)
    return Deal(order[test_size : test_size + survey_size], order[:test_size], order[::-1][:train_size])


def subsets(names: Sequence[Hashable]) -> list[tuple[Hashable, ...]]:
    """Every non-empty subset, smallest first.

    >>> subsets(["a", "b"])
    [('a',), ('b',), ('a', 'b')]
    """
    return [subset for size in range(len(names)) for subset in combinations(names, size + 1)]


def run_protocol(
    model: BayesNetClassifier | Mapping[str, BayesNetClassifier],
    X: Table,
    y: Any,
    inject: Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    survey_size: int = 10_000,
    test_size: int = 2_000,
    train_size: int | Iterable[int] = 100,
    repeats: int = 20,
    scores: Mapping[str, Score] | None = None,
    drift: Drift | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Score a classifier with and without a simulated survey's tables, on the same deals of the rows.

    Parameters
    ----------
    model : gives the structure, smoothing, bins, trust and weights; or ``{name: model}``, to run several.
        A structure that has to be learned is learned from each repeat's survey rows.
    inject : sets of variables whose tables to inject, or ``{name: set}``; by default, all tables at once
    train_size : a number of rows, or several
    scores : more columns beside accuracy, as ``{name: function(true class codes, probabilities)}``
    drift : a PopulationDrift or a ConceptDrift, which changes the survey and nothing else
    n_jobs : joblib's workers; the numbers do not depend on it

    Returns
    -------
    A row for each ``repeat``, ``model``, ``train_size`` and set ``injected`` ("none" is the baseline),
    with its ``accuracy`` as a fraction, and the ``test_share`` of the rows that :func:`summarise` needs.
    """
    models = dict(model) if isinstance(model, Mapping) else {"model": model}
    sizes = list(dict.fromkeys(train_size)) if isinstance(train_size, Iterable) else [train_size]
    if not models or not sizes:
        raise ValueError("there is nothing to run; give at least one model and one train_size")
    amounts = [("survey_size", survey_size, 1), ("test_size", test_size, 1), ("repeats", repeats, 1)]
    amounts += [("random_state", random_state, 0), *(("train_size", size, 1) for size in sizes)]
    for name, value, least in amounts:
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name}={value!r}; give a whole number, {least} or more")
    if not isinstance(scores, Mapping | None) or not all(map(callable, (scores or {}).values())):
        raise ValueError(f"scores={scores!r}; give {{name: function(true class codes, probabilities)}}")
    if taken := sorted(set(scores or ()) & {*SETTINGS, "repeat", "test_share", "accuracy"}):
        raise ValueError(f"the results already have a column {taken[0]!r}; give that score another name")
    if drift is not None and not isinstance(drift, Drift):
        raise ValueError(f"drift={drift!r}; give lb.PopulationDrift(amount) or lb.ConceptDrift(amount)")
    pools = {name: Pool(each, X, y) for name, each in models.items()}
    named = _named_sets(inject)
    positions = {
        name: {label: pool.positions(each) for label, each in named.items()} for name, pool in pools.items()
    }
    plan = _Plan(pools, positions, survey_size, test_size, sizes, dict(scores or {}), drift, random_state)
    done = Parallel(n_jobs)(delayed(plan.run)(repeat) for repeat in range(repeats))
    return pd.DataFrame([line for lines in done for line in lines])


def _named_sets(sets: Iterable[Any] | Mapping[str, Any] | None) -> dict[str, tuple | None]:
    """Each set of variables by its name in the results, the baseline first. None stands for all of them."""

    def members(each: Any) -> tuple:
        if isinstance(each, set | frozenset):
            return tuple(sorted(each, key=str))
        return (each,) if isinstance(each, str) or not isinstance(each, Iterable) else tuple(each)

    if sets is None:
        return {BASELINE: (), "all": None}
    if isinstance(sets, Mapping):
        named = {name: members(each) for name, each in sets.items()}
    else:
        named = {" + ".join(map(str, each)): each for each in map(members, members(sets)) if each}
    if named.get(BASELINE):
        raise ValueError(
            f"{BASELINE!r} names the baseline; name that set otherwise, with inject={{name: set}}"
        )
    return {BASELINE: (), **named}


@dataclass(frozen=True)
class _Plan:
    """All that a worker needs to run a repeat."""

    pools: dict[str, Pool]
    sets: dict[str, dict[str, list[int]]]
    survey_size: int
    test_size: int
    train_sizes: list[int]
    scores: dict[str, Score]
    drift: Drift | None
    random_state: int

    def run(self, repeat: int) -> list[dict[str, Any]]:
        classes = next(iter(self.pools.values())).classes
        n_rows = len(classes)
        dealt = deal(
            n_rows, repeat, self.survey_size, self.test_size, max(self.train_sizes), self.random_state
        )
        surveyed = classes[dealt.survey]
        if self.drift is not None:
            random = np.random.default_rng([self.random_state, repeat, 1])
            survey, surveyed = self.drift.apply(dealt.survey, classes, random)
            dealt = dealt._replace(survey=survey)
        return [
            {"repeat": repeat, "model": name} | line | {"test_share": self.test_size / n_rows}
            for name in self.pools
            for line in self._run_model(name, dealt, surveyed)
        ]

    def _run_model(self, name: str, dealt: Deal, surveyed: np.ndarray) -> Iterator[dict[str, Any]]:
        pool, families = self.pools[name], None
        for size in self.train_sizes:
            train = dealt.train[:size]
            sizes, codes = pool.coded(dealt._replace(train=train), cut_on=train)
            codes[0][:, pool.target] = surveyed
            # The survey looks the same at every training size, unless new bands have been cut.
            if families is None or pool.has_bands:
                families = pool.families(codes[0], sizes)
            for line in self._compare(name, sizes, families, *codes):
                yield {"train_size": size} | line

    def _compare(
        self,
        name: str,
        sizes: list[int],
        families: list[Family],
        survey: np.ndarray,
        test: np.ndarray,
        train: np.ndarray,
    ) -> Iterator[dict[str, Any]]:
        """Score each set of tables. A table is counted once, however many sets it is in."""
        pool, sets = self.pools[name], self.sets[name]
        model, names, target = pool.model, pool.names, pool.target
        counts, wanted = Cells(families, sizes).count(train), sorted(set().union(*sets.values()))
        surveyed = Cells([families[v] for v in wanted], sizes).count(survey)
        offers = dict(zip(wanted, map(Offer.counted, surveyed), strict=True))
        truth, sample = test[:, target], Sample(train, sizes)
        for injected, variables in sets.items():
            offered = {v: offers[v] for v in variables}
            tables = inject(counts, offered, families, sample, model.trust, model.smoothing)
            network, _ = model.weighted_network(counts, tables, families, sample, names)
            chances = network.posterior(target, test)
            more = {label: float(score(truth, chances)) for label, score in self.scores.items()}
            yield {"injected": injected, "accuracy": float(np.mean(chances.argmax(axis=1) == truth))} | more
