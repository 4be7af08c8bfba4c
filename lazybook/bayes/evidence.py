"""How far the local counts bear out each public table: the first half of learned trust."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import gammaln, softmax

from lazybook.bayes.blending import Offer
from lazybook.bayes.counting import normalise

STRENGTHS = np.array([0, *2.0 ** np.arange(15)])  # imagined rows per parent combination
# The chance that a table is unlike the others. A study often picks its cases, so the class's is likelier.
ODD_TABLE, ODD_CLASS_TABLE = 0.1, 0.5
BLIND_SURVEY = 0.1  # the chance that a whole survey has our outlines but nothing to say about the class


def recentred(
    counts: Sequence[np.ndarray], offers: Mapping[int, Offer], axes: Mapping[int, int]
) -> dict[int, Offer]:
    """The tables with a class axis, each with its outline moved towards ours and its odds ratios kept.

    A survey of younger people is wrong about how common each age is, but may be right about what age means.
    """
    if not axes:
        return {}
    pooled, outlines = {}, {}
    for v, axis in axes.items():
        offer = offers[v]
        ours = counts[v] * offer.listed * offer.speaks
        theirs = ((ours.sum(axis=-1, keepdims=True) + 1) * offer.shares).sum(axis, keepdims=True)
        pooled[v], rows = ours.sum(axis, keepdims=True), offer.rows.sum(axis, keepdims=True)
        outlines[v] = Offer.counted(theirs)._replace(listed=offer.listed, rows=rows)
    fits = np.array([log_evidence(pooled[v], outlines[v]) for v in axes])
    moved = {}
    for v, chances in zip(axes, shared_chances(fits, np.full(len(axes), ODD_TABLE)), strict=True):
        offer, theirs = offers[v], outlines[v].shares
        ours = pooled[v] + (_typical(chances) + offer.listed.sum()) * theirs
        ratios = np.divide(ours, theirs, out=np.zeros_like(ours), where=theirs > 0)
        moved[v] = offer._replace(shares=normalise(offer.shares * ratios) * offer.speaks)
    return moved


def proposed_trust(
    counts: Sequence[np.ndarray], offers: Mapping[int, Offer], axes: Mapping[int, int]
) -> dict[int, float]:
    """Each table's strength, averaged over what its own rows and the other tables' make likely."""
    fits = np.empty((len(offers), 2, len(STRENGTHS)))
    for fit, (v, offer) in zip(fits, offers.items(), strict=True):
        fit[:] = log_evidence(counts[v], offer)
        if v in axes:
            fit[1] = log_evidence(counts[v], offer.blinded(axes[v]))
    odd = np.array([ODD_CLASS_TABLE if v == len(counts) - 1 else ODD_TABLE for v in offers])
    beforehand = np.repeat([1 - BLIND_SURVEY, BLIND_SURVEY], len(STRENGTHS))
    chances = shared_chances(fits.reshape(len(offers), -1), odd, beforehand).reshape(fits.shape)
    # A table that fits no better than its blind copy has earned nothing: that chance goes to strength 0.
    chances[[v in axes for v in offers], 1] = 0
    return {v: round(_typical(each.sum(axis=0))) for v, each in zip(offers, chances, strict=True)}


def _typical(chances: np.ndarray) -> float:
    """The average strength, on the scale of log(1 + strength)."""
    return float(np.expm1(chances @ np.log1p(STRENGTHS)))


def log_evidence(counts: np.ndarray, offer: Offer) -> np.ndarray:
    """For each strength, the log probability of the local rows: their Dirichlet marginal likelihood."""
    counts = counts * offer.listed
    seen = counts.any(axis=-1)
    local, shares = counts[seen], offer.shares[seen]
    imagined = np.minimum(STRENGTHS, (offer.rows * np.ones_like(counts[..., :1]))[seen]) * offer.speaks[seen]
    line, state = local.nonzero()
    # Every cell starts from 1, whatever the smoothing, so that no table earns trust merely by filling zeros.
    cells, totals = 1 + imagined[line] * shares[line, state, None], offer.listed.sum() + imagined
    above = gammaln(cells + local[line, state, None]) - gammaln(cells)
    below = gammaln(totals + local.sum(axis=-1, keepdims=True)) - gammaln(totals)
    return above.sum(axis=0) - below.sum(axis=0)


def shared_chances(fits: np.ndarray, odd: np.ndarray, beforehand: np.ndarray | float = 1) -> np.ndarray:
    """Each table's posterior over some hypotheses, from their log evidence, of shape (tables, hypotheses).

    One hypothesis holds for the survey as a whole, with a chance in proportion to `beforehand`. Each table
    follows it, or with the chance `odd` draws one of its own, all being equally likely.
    """
    alone = softmax(fits, axis=1)
    following, straying = (1 - odd[:, None]) * alone, odd[:, None] / fits.shape[1]
    survey = softmax(np.log(following + straying).sum(axis=0) + np.log(beforehand))
    follows = survey * following / (following + straying)
    return follows + np.maximum(1 - follows.sum(axis=1, keepdims=True), 0) * alone
