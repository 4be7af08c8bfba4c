"""Mixing a public table with local counts. All arrays here have the local table's axes."""

from typing import NamedTuple

import numpy as np

from lazybook.bayes.counting import normalise


class Offer(NamedTuple):
    """What a public table has to say about a local one.

    Attributes
    ----------
    shares : its probabilities; all 0 for a parent combination about which it is silent
    listed : for each state of the child, whether the table has it
    rows : the survey's rows behind each parent combination, with a last axis of length 1; inf if unknown
    """

    shares: np.ndarray
    listed: np.ndarray
    rows: np.ndarray

    @classmethod
    def counted(cls, counts: np.ndarray) -> "Offer":
        """The offer of a survey whose rows are coded like the local ones."""
        rows = counts.sum(axis=-1, keepdims=True)
        return cls(normalise(counts) * (rows > 0), np.ones(counts.shape[-1], bool), rows)

    @property
    def speaks(self) -> np.ndarray:
        """For each parent combination, whether the table has figures for it."""
        return np.asarray(self.shares.any(axis=-1, keepdims=True))

    def blinded(self, class_axis: int) -> "Offer":
        """The same table averaged over the classes: it keeps its outline, and loses its vote."""
        return self._replace(shares=normalise(self.shares.sum(class_axis, keepdims=True)) * self.speaks)


class Injected(NamedTuple):
    """A table after injection.

    Attributes
    ----------
    values : its probabilities
    imagined : the imagined rows in each cell; None if the table was replaced
    trust : the most imagined rows in a line
    smoothing : what else was added to each count: one number, or one for each line
    """

    values: np.ndarray
    imagined: np.ndarray | None = None
    trust: float | None = None
    smoothing: float | np.ndarray = 0


def mixed(counts: np.ndarray, offer: Offer, trust: str | float, smoothing: float) -> Injected:
    """One table, replaced or given so many imagined rows per parent combination.

    >>> offer = Offer.counted(np.array([30.0, 70.0]))
    >>> mixed(np.array([0.0, 1.0]), offer, 10, smoothing=0).values.round(3).tolist()
    [0.273, 0.727]
    """
    public = completed(counts, offer, smoothing)
    if isinstance(trust, str):
        return Injected(public)
    return blended(counts, offer.speaks * float(trust), public, smoothing)


def completed(counts: np.ndarray, offer: Offer, smoothing: float) -> np.ndarray:
    """The public table, in which what it does not cover keeps its local share."""
    kept = normalise(counts, smoothing) * ~(offer.speaks & offer.listed)
    return np.asarray(kept + offer.shares * np.maximum(1 - kept.sum(axis=-1, keepdims=True), 0))


def completed_left_out(counts: np.ndarray, offer: Offer, smoothing: float) -> np.ndarray:
    """Each cell of the completed table, as it would be without one of that cell's own rows.

    >>> offer = Offer(np.array([1.0, 0]), np.array([True, False]), np.array([np.inf]))
    >>> completed_left_out(np.array([3.0, 2]), offer, smoothing=0).tolist()
    [0.5, 0.25]
    """
    covered, cells, copy = offer.speaks & offer.listed, counts + smoothing, np.minimum(counts, 1)
    totals = np.maximum(cells.sum(axis=-1, keepdims=True) - copy, 1e-300)
    kept = np.minimum((cells * ~covered).sum(axis=-1, keepdims=True), totals) / totals
    return np.where(covered, offer.shares * (1 - kept), (cells - copy) / totals)


def blended(
    counts: np.ndarray, rows: np.ndarray, public: np.ndarray, smoothing: float | np.ndarray
) -> Injected:
    """The local counts, and so many imagined `rows` in each line, shared out as the public table says."""
    imagined = rows * public
    return Injected(normalise(counts + imagined + smoothing), imagined, float(rows.max()), smoothing)
