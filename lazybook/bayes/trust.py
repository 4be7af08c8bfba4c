"""Injecting public tables, with a trust that is given or learned.

Learned trust has two halves. The evidence proposes a strength for each table, and then a rehearsal of the
whole classifier turns all those strengths down, or up.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import softmax

from lazybook.bayes.blending import Injected, Offer, blended, completed, completed_left_out, mixed
from lazybook.bayes.counting import Family
from lazybook.bayes.evidence import proposed_trust, recentred
from lazybook.bayes.information import Sample
from lazybook.bayes.left_out import Voter
from lazybook.bayes.rehearsal import LEAST, rehearse
from lazybook.machine import require_memory

POWERS = np.linspace(0, 1.5, 7)  # the powers of 1 + strength that are rehearsed
HALF_SMOOTHED = 4  # the imagined rows that halve a line's smoothing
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

    def voter(v: int) -> Voter:
        if v not in offers:
            return Voter(counts[v] + smoothing, families[v], target, LEAST)
        tried = ((1 + strengths[v]) ** POWERS - 1).reshape(-1, *[1] * counts[v].ndim)
        rows, left = _imagined(offers[v], tried)
        local, own = counts[v] + smoothing * left, None
        if not offers[v].listed.all():  # the rest was filled in from our rows, which must not vouch for it
            own = local + rows * completed_left_out(counts[v], offers[v], smoothing)
        return Voter(local + rows * public[v], families[v], target, LEAST, own)

    voting = [v for v, family in enumerate(families) if target in family]
    if rehearsed := [v for v in voting if v in offers]:
        room = [len(POWERS) * counts[v].size for v in rehearsed]
        remedy = "give trust a number, or use smaller tables"
        require_memory(2 * sum(room) + 4 * max(room), 'trust="auto"', remedy)
        power = softmax(rehearse([voter(v) for v in voting], sample)) @ POWERS
        strengths |= {v: round((1 + strengths[v]) ** power - 1) for v in rehearsed}

    injected = {}
    for v, strength in strengths.items():
        rows, left = _imagined(offers[v], strength)
        injected[v] = blended(counts[v], rows, public[v], smoothing * left)
    return injected


def _imagined(offer: Offer, strength: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each line, its imagined rows and the share of its smoothing that is left.

    Smoothing stands in for knowledge, so it gives way to a trusted survey. In full it would blur the sharp
    zeros from which replacing gains.
    """
    rows = offer.speaks * np.minimum(strength, offer.rows, dtype=float)
    return rows, np.maximum(HALF_SMOOTHED / (HALF_SMOOTHED + rows), LEAST_SMOOTHED)
