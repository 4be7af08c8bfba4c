"""What became of each public table that a classifier was given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln, xlog1py, xlogy

from lazybook.accounts import Displayed
from lazybook.bayes.blending import Offer
from lazybook.bayes.counting import normalise
from lazybook.bayes.cpt import CPT
from lazybook.bayes.evidence import recentred
from lazybook.bayes.origin import Origin


class Use(NamedTuple):
    """A public table, and its offer to a local node. Without an offer, the origin's note says why."""

    title: str
    origin: Origin
    node: int | None = None
    offer: Offer | None = None


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    """The public tables of a fitted classifier. It displays itself, in a notebook or a terminal.

    Attributes
    ----------
    used : a line per local table that had an offer, by its variable: ``table``, ``source``, the survey's
        ``n``, ``trust`` (imagined rows in all; inf if replaced), ``distance``, ``recentred``, ``by chance``
        and ``note``
    unused : ``table``, ``source`` and ``why``
    """

    used: pd.DataFrame
    unused: pd.DataFrame

    @classmethod
    def of(cls, uses: Sequence[Use], counts: Sequence[np.ndarray], cpts: Sequence[CPT]) -> "Report":
        offers = {use.node: use.offer for use in uses if use.offer and use.node is not None}
        target = cpts[-1].child
        axes = {v: cpts[v].parents.index(target) for v in offers if target in cpts[v].parents}
        moved = offers | recentred(counts, offers, axes)
        used, unused = {}, []
        for title, origin, node, _offer in uses:
            if node is None:
                unused.append((title, origin.source, origin.note))
                continue
            imagined = cpts[node].imagined
            trust = np.inf if imagined is None else imagined.sum()
            n = np.nan if origin.n is None else origin.n
            (far, _), (near, chance) = (distances(counts[node], each[node]) for each in (offers, moved))
            used[cpts[node].child] = title, origin.source, n, trust, far, near, chance, origin.note
        columns = ["table", "source", "n", "trust", "distance", "recentred", "by chance", "note"]
        return cls(
            pd.DataFrame(list(used.values()), pd.Index(list(used), name="variable"), columns),
            pd.DataFrame(unused, columns=["table", "source", "why"]),
        )

    def _parts(self) -> list[str | pd.DataFrame]:
        if self.used.empty and self.unused.empty:
            return ["No public tables: every table was counted from the training rows."]
        parts: list[str | pd.DataFrame] = []
        if not self.used.empty:
            shown = self.used.reset_index()
            for name in shown.select_dtypes("number"):
                form = ",.0f" if name in ("n", "trust") else ".2f"
                words = [f"{round(value, 9):{form}}" for value in shown[name]]
                shown[name] = [{"nan": "?", "inf": "replaced"}.get(word, word) for word in words]
            parts += [
                shown.drop(columns="note").fillna({"source": "?"}),
                "Trust is in imagined rows, over the whole table. Distance is the share of our rows that "
                "would have to change state to match it; 'recentred' is the same once its outline is moved "
                "towards ours, and 'by chance' is what sampling alone would give.",
                *(f"{name}: {note}." for name, note in self.used.note.items() if note),
            ]
        if not self.unused.empty:
            parts += ["Not used:", self.unused.fillna({"source": "?"})]
        return parts


def distances(counts: np.ndarray, offer: Offer) -> tuple[float, float]:
    """The total variation between our rows and a table, and its mean if our rows were drawn from that table.

    >>> np.round(distances(np.array([2.0, 0.0]), Offer.counted(np.array([5.0, 5.0]))), 3).tolist()
    [0.5, 0.25]
    """
    counts = counts * (offer.listed & offer.speaks)
    if not counts.any():
        return np.nan, np.nan
    seen = counts.any(axis=-1)
    counts, p = counts[seen], normalise(offer.shares[seen])
    n = counts.sum(axis=-1, keepdims=True)
    # De Moivre's formula for half the mean absolute deviation of a binomial count.
    m = np.minimum(np.floor(n * p) + 1, np.ceil(n))
    logs = gammaln(n + 1) - gammaln(m) - gammaln(n - m + 1) + xlogy(m, p) + xlog1py(n - m + 1, -p)
    # Among very many rows those terms cancel badly, and the normal curve is as good.
    logs = np.where(n > 1e8, xlogy(0.5, n * p * (1 - p) / (2 * np.pi)), logs)
    return float(np.abs(counts - n * p).sum() / 2 / n.sum()), min(float(np.exp(logs).sum() / n.sum()), 1)
