"""Comparing versions of a whole classifier on its own training rows, each left out in its turn."""

from collections.abc import Sequence

import numpy as np

from lazybook.bayes.information import Sample
from lazybook.bayes.left_out import Voter

# Missing arrows make a network too sure. Each version is heard at its best volume, a power of all its
# factors, so that none can win merely by being quieter: no volume changes a prediction.
VOLUMES = np.geomspace(2, 1 / 16, 8)
FLUKE = 0.01  # the chance that a row's class is arbitrary, so that no one row decides
LEAST = 1e-9  # a zero counts as this probability
_BLOCK = 20_000  # rows times classes, at a time


def rehearse(voters: Sequence[Voter], sample: Sample) -> np.ndarray:
    """For each version, the log probability that it gives to the rows' classes."""
    n_classes, scores = sample.sizes[-1], np.zeros((1, 1))
    step = _BLOCK // n_classes + 1
    for first in range(0, len(sample.codes), step):
        codes = sample.codes[first : first + step]
        copies = np.ones(len(codes)) if sample.weights is None else sample.weights[first : first + step]
        block = Sample(codes, sample.sizes, copies)
        logs = np.asarray(sum(voter.votes_left_out(block) for voter in voters))
        logs = np.ascontiguousarray(logs.swapaxes(-1, -2))  # adding up classes is quicker along long lines
        logs -= logs.max(axis=-2, keepdims=True)
        odds = np.exp(np.multiply.outer(VOLUMES, logs))
        right = odds[..., codes[:, -1], np.arange(len(codes))] / odds.sum(axis=-2)
        scores = scores + np.log((1 - FLUKE) * right + FLUKE / n_classes) @ copies
    return np.asarray(scores.max(axis=0))
