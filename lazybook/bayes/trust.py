"""Injecting public tables, with a trust that is given or learned.

Learned trust has two halves. The evidence proposes a strength for each table, and then a rehearsal of the
whole classifier turns all those strengths down, or up.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import softmax

from lazybook.bayes.blending import Injected, Offer, blended, completed, mixed
from lazybook.bayes.counting import Family
from lazybook.bayes.evidence import proposed_trust, recentred
from lazybook.bayes.information import Sample
from lazybook.bayes.rehearsal import rehearse
from lazybook.machine import require_memory

DIAL = np.linspace(0, 1.5, 7)  # the powers of 1 + strength that are rehearsed
HALF_SMOOTHED = 4  # the imagined rows per line that halve a table's smoothing
LEAST_SMOOTHED = 0.01  # this share of it always stays, as a printed 0 may be only a rounded one


def inject(
    counts: Sequence[np.ndarray],
    offers: Mapping[int, Offer],
    families: Sequence[Family],
    sample: Sample,
    trust: str | float,
    smoothing: float,
) -> dict[int, Injected]:
    """The tables on offer, mixed with the counts of the local rows. The class is the last variable."""
    if trust != "auto" or not offers:
        return {v: mixed(counts[v], offer, trust, smoothing) for v, offer in offers.items()}
    target = len(families) - 1
    axes = {v: families[v].index(target) for v in offers if target in families[v][:-1]}
    offers = {**offers, **recentred(counts, offers, axes)}
    public = {v: completed(counts[v], offer, smoothing) for v, offer in offers.items()}
    strengths = proposed_trust(counts, offers, axes)

    cells = {v: counts[v] + smoothing for v, family in enumerate(families) if target in family}
    if rehearsed := [v for v in offers if v in cells]:
        room = [len(DIAL) * counts[v].size for v in rehearsed]
        require_memory(
            2 * sum(room) + 3 * max(room), 'trust="auto"', "give trust a number, or use smaller tables"
        )
        for v in rehearsed:
            rows, left = _imagined(offers[v], (1 + strengths[v]) ** DIAL - 1)
            cells[v] = counts[v] + smoothing * left + rows * public[v]
        setting = softmax(rehearse(cells, families, sample)) @ DIAL
        strengths |= {v: round((1 + strengths[v]) ** setting - 1) for v in rehearsed}

    injected = {}
    for v, strength in strengths.items():
        rows, left = _imagined(offers[v], np.array([strength]))
        injected[v] = blended(counts[v], rows[0], public[v], smoothing * left.item())
    return injected


def _imagined(offer: Offer, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each strength: the imagined rows of each line, and the share of the smoothing that is left.

    Smoothing stands in for knowledge, so it gives way to a trusted survey. In full it would blur the sharp
    zeros from which replacing gains.
    """
    shape = (len(strengths), *[1] * offer.shares.ndim)
    rows = offer.speaks * np.minimum(strengths.reshape(shape), offer.rows, dtype=float)
    mean = rows.reshape(len(rows), -1).sum(axis=1).reshape(shape) / rows[0].size
    return rows, np.maximum(HALF_SMOOTHED / (HALF_SMOOTHED + mean), LEAST_SMOOTHED)
