"""Attribute weights. A table's factor is raised to its weight: 1 is a full vote, and 0 is none."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, rel_entr

from lazybook.bayes.coded import CodedNetwork
from lazybook.bayes.counting import count, require_amount
from lazybook.bayes.information import Sample
from lazybook.bayes.left_out import Voter
from lazybook.machine import require_memory

METHODS = ("information", "likelihood")
_SPREAD = 0.5  # the standard deviation, about 1, of a weight's prior
_LEAST = 1e-4  # while weights are fitted, a zero counts as this probability


def find_weights(
    wanted: Any,
    names: Sequence[Hashable],
    network: CodedNetwork,
    sample: Sample,
    cells: Callable[[int], np.ndarray | None],
) -> dict[int, float]:
    """The weight of each table that votes, by its variable's position. The class is the last variable.

    `cells(v)` is a table before it was normalised: counts, smoothing and imagined rows; None if replaced.
    """
    voters = [v for v, family in enumerate(network.families) if len(names) - 1 in family[:-1]]
    if wanted is None:
        return dict.fromkeys(voters, 1.0)
    if isinstance(wanted, str) and wanted in METHODS:
        if not voters:
            return {}
        if wanted == "information":
            found = _by_information(network, sample, voters)
        else:
            found = _by_likelihood(network, sample, voters, cells)
        return dict(zip(voters, found.round(3).tolist(), strict=True))
    if not hasattr(wanted, "items"):
        raise ValueError(f"attribute_weights={wanted!r}; choose from {METHODS}, or give {{column: weight}}")
    given, voting = dict(wanted.items()), [names[v] for v in voters]
    for name, weight in given.items():
        if name not in voting:
            raise ValueError(f"attribute_weights names {name!r}, but the class's children are {voting}")
        require_amount(f"attribute_weights[{name!r}]", weight)
    return {v: float(given.get(names[v], 1)) for v in voters}


def tempered(network: CodedNetwork, weights: Mapping[int, float]) -> CodedNetwork:
    """The network with each table raised to its weight. The tables then no longer add up to 1."""
    powers = {v: network.tables[v] ** w for v, w in weights.items() if w != 1}
    for v, table in powers.items():
        if np.count_nonzero(table) < np.count_nonzero(network.tables[v]):
            raise ValueError(f"the attribute weight {weights[v]:g} rounds probabilities to 0; lower it")
    return network.replacing(powers) if powers else network


def _by_information(network: CodedNetwork, sample: Sample, voters: list[int]) -> np.ndarray:
    """I(attribute; class | other parents) under each fitted table, as a share of the largest."""
    nats = np.zeros(len(voters))
    for i, v in enumerate(voters):
        family, table = network.families[v], network.tables[v]
        axis = family.index(len(sample.sizes) - 1)
        rows = count(sample.codes, sample.sizes, family[:-1], sample.weights)[..., None]
        # The 1 keeps a combination of parents with a single row from seeming to settle the class.
        classes = (rows + 1) / (rows + 1).sum(axis, keepdims=True)
        apart = classes * rel_entr(table, (classes * table).sum(axis, keepdims=True))
        nats[i] = (rows.sum(axis, keepdims=True) * apart).sum() / (rows.sum() or 1)
    return np.maximum(nats, 0) / nats.max() if nats.max() > 1e-12 else np.ones(len(voters))


def _by_likelihood(
    network: CodedNetwork, sample: Sample, voters: list[int], cells: Callable[[int], np.ndarray | None]
) -> np.ndarray:
    """The weights between 0 and 1 under which the rows' classes are likeliest, each row being left out."""
    target, n = len(sample.sizes) - 1, len(sample.codes)
    room = (len(voters) + 4) * n * sample.sizes[target]
    require_memory(room, 'attribute_weights="likelihood"', 'use fewer rows, or "information"')
    copies = np.ones(n) if sample.weights is None else sample.weights

    def logs_of(v: int, counted: np.ndarray | None) -> np.ndarray:
        voter = Voter(network.tables[v] if counted is None else counted, network.families[v], target, _LEAST)
        return voter.votes(sample) if counted is None else voter.votes_left_out(sample)

    votes = np.stack([logs_of(v, cells(v)) for v in voters], axis=-1)
    prior, own = logs_of(target, None), (np.arange(n), sample.codes[:, target])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs, away = log_softmax(prior + votes @ weights, axis=1), (weights - 1) / _SPREAD
        errors = np.exp(logs)
        errors[own] -= 1
        slope = np.tensordot(copies[:, None] * errors, votes, 2) + away / _SPREAD
        return away @ away / 2 - copies @ logs[own], slope

    start, bounds = np.ones(len(voters)), [(0, 1)] * len(voters)
    return np.array(minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-14, "gtol": 1e-7}).x)
