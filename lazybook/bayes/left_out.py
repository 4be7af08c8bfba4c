"""What a table would have said about each training row, had that row not been counted."""

import numpy as np

from lazybook.bayes.counting import Family, cells_of, normalise
from lazybook.bayes.information import Sample


def votes(
    cells: np.ndarray, family: Family, sample: Sample, least: float, counted: bool = True
) -> np.ndarray:
    """A table's log factor for each row and class, never below log(`least`); 0 where the row has a gap.

    `cells` is the table before it was normalised, or several versions of it along more leading axes.
    If the rows were `counted` in it, each is taken out in its turn: one copy of it, if it stands for more.

    >>> sample = Sample(np.array([[0, 0]]), [2, 2])
    >>> np.exp(votes(np.array([[3.0, 2], [1, 3]]), (1, 0), sample, 1e-9)).round(2).tolist()
    [[0.5, 0.25]]
    """
    codes, sizes, target = sample.codes, sample.sizes, len(sample.sizes) - 1
    versions = cells.shape[: -len(family)]
    lines = cells_of(codes, sizes, [v for v in family if v != target])
    logs = np.log(np.maximum(normalise(cells), least))
    logs = np.moveaxis(logs, family.index(target) - len(family), -1).reshape(*versions, -1, sizes[target])
    logs = logs.take(lines, axis=-2)
    if counted:
        own, r = cells_of(codes, sizes, family), cells.shape[-1]
        copy = 1 if sample.weights is None else np.minimum(sample.weights, 1)
        above = cells.reshape(*versions, -1)[..., own] - copy
        # In the class's own table all classes share one total, so that a smaller one would change no odds.
        below = cells.sum(axis=-1).reshape(*versions, -1)[..., own // r] - copy * (family[-1] != target)
        without = np.divide(above, below, out=np.full(above.shape, 1 / r), where=below > 1e-9)
        logs[..., np.arange(len(codes)), codes[:, target]] = np.log(np.maximum(without, least))
    logs[..., lines < 0, :] = 0
    return logs
