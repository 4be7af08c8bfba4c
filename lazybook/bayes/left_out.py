"""What a table would have said about each training row, had that row not been counted."""

import numpy as np

from lazybook.bayes.counting import Family, cells_of, normalise
from lazybook.bayes.information import Sample


class Voter:
    """A table that holds the class, `target`. No factor of it counts as less than `least`.

    `cells` is the table before it was normalised, or several versions of it along a leading axis. If a
    row shapes its own cell by more than its count, `own` has each cell without that further influence.

    >>> voter = Voter(np.array([[3.0, 2], [1, 3]]), family=(1, 0), target=1, least=1e-9)
    >>> row = Sample(np.array([[0, 0]]), [2, 2])
    >>> [np.exp(votes(row)).round(2).tolist() for votes in (voter.votes, voter.votes_left_out)]
    [[[0.6, 0.25]], [[0.5, 0.25]]]
    """

    def __init__(
        self, cells: np.ndarray, family: Family, target: int, least: float, own: np.ndarray | None = None
    ) -> None:
        versions, axis = cells.shape[: -len(family)], family.index(target) - len(family)
        self._family, self._target, self._least, self._states = family, target, least, cells.shape[-1]
        self._cells = (cells if own is None else own).reshape(*versions, -1)
        self._totals = cells.sum(axis=-1).reshape(*versions, -1)
        logs = np.moveaxis(np.log(np.maximum(normalise(cells), least)), axis, -1)
        self._logs = logs.reshape(*versions, -1, cells.shape[axis])

    def votes(self, sample: Sample) -> np.ndarray:
        """The log factor for each row and class; 0 where the row has a gap."""
        lines = cells_of(sample.codes, sample.sizes, [v for v in self._family if v != self._target])
        logs = self._logs.take(lines, axis=-2)
        logs[..., lines < 0, :] = 0
        return logs

    def votes_left_out(self, sample: Sample) -> np.ndarray:
        """The same, with each row in turn taken out of the cells: one copy of it, if it stands for more."""
        logs, own = self.votes(sample), cells_of(sample.codes, sample.sizes, self._family)
        copy = 1 if sample.weights is None else np.minimum(sample.weights, 1)
        above, below = self._cells.take(own, axis=-1) - copy, self._totals.take(own // self._states, axis=-1)
        # In the class's own table all classes share one total, so that a smaller one would change no odds.
        below = below - copy * (self._family[-1] != self._target)
        without = np.divide(above, below, out=np.full(above.shape, 1 / self._states), where=below > 1e-9)
        classes = sample.codes[:, self._target]
        logs[..., np.arange(len(own)), classes] = np.log(np.maximum(without, self._least)) * (own >= 0)
        return logs
