"""One prediction of a network classifier, set out as a student would write it in an exam."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lazybook.accounts import Displayed
from lazybook.bayes.coded import TIE
from lazybook.bayes.counting import log
from lazybook.bayes.cpt import CPT
from lazybook.bayes.display import figure, figure_from_log, smoothing_in_words, title_of
from lazybook.bayes.network import BayesianNetwork

_STRUCTURES = {"naive": "Naive Bayes", "tan": "Tree-augmented naive Bayes", "cheng": "Cheng's structure"}


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """The working behind one prediction. It displays itself, in a notebook or a terminal.

    Attributes
    ----------
    settings : the settings in force, and the way to the plain version
    factors : the numbers multiplied, a line per table (or per sum over gaps) and a column per class
    working : the same as counts and fractions, followed by their product and its share
    products, probabilities : by class
    conclusion : the answer in words, with any tie-break
    prediction : what ``predict`` gives
    """

    settings: str
    factors: pd.DataFrame
    working: pd.DataFrame
    products: pd.Series
    probabilities: pd.Series
    conclusion: str
    prediction: Any

    def _parts(self) -> list[str | pd.DataFrame]:
        return [self.settings, self.working.reset_index(allow_duplicates=True), self.conclusion]


def explain(model: Any, row: np.ndarray, smoothings: Mapping[int, Any]) -> Explanation:
    """`smoothings` has, for each injected table, what was added to the counts of each of its lines."""
    network: BayesianNetwork = model.network_
    coded, names, target = model.coded_, list(network.cpts), len(row) - 1
    classes = range(coded.sizes[target])
    labels, logs, texts = [], [], []
    for name in network.tables_holding(model.target_):
        cpt, family = network[name], coded.families[names.index(name)]
        if all(v == target or row[v] >= 0 for v in family):
            cells = [tuple(c if v == target else row[v] for v in family) for c in classes]
            title = title_of(
                [
                    str(names[v]) + ("" if v == target else f" = {network.states[names[v]][row[v]]}")
                    for v in family
                ]
            )
            mark = f", {cpt.origin.kind}" if cpt.origin.injected else ""
            weight = model.attribute_weights_.get(name, 1)
            mark += "" if weight == 1 else f", to the power {weight:g}"
            labels.append(title + mark)
            logs.append(log(np.array([cpt.values[cell] for cell in cells]) ** weight))
            raised = ["" if weight == 1 else f" → {figure(value)}" for value in np.exp(logs[-1])]
            added = np.broadcast_to(smoothings.get(family[-1], model.smoothing), cpt.values.shape)
            fractions = [_fraction(cpt, cell, float(added[cell])) for cell in cells]
            texts.append([fraction + more for fraction, more in zip(fractions, raised, strict=True)])
    for _, cluster, summed in coded.summed_gaps(target, row[None]):
        labels.append(f"sum over {', '.join(str(names[v]) for v in sorted(cluster))}")
        logs.append(summed[0])
        texts.append([_power(value) for value in summed[0]])
    total, shares = np.sum(logs, axis=0), coded.posterior(target, row[None])[0]
    texts += [[_power(value) for value in total], [f"{round(share, 12):.3f}" for share in shares]]
    index = pd.Index(model.classes_, name=model.target_)
    headings = [f"{model.target_} = {label}" for label in model.classes_]
    return Explanation(
        _settings(model),
        pd.DataFrame(np.exp(logs), pd.Index(labels, name="factor"), index),
        pd.DataFrame(texts, pd.Index([*labels, "product", "probability"], name="factor"), headings),
        pd.Series(np.exp(total), index, name="product"),
        pd.Series(shares, index, name="probability"),
        _conclusion(model, row, total, shares),
        model.classes_[shares.argmax()],
    )


def _power(logarithm: float) -> str:
    product = np.exp(logarithm)
    return f"{round(product, 12):.4f}" if product >= 0.001 else figure_from_log(logarithm)


def _fraction(cpt: CPT, cell: tuple[int, ...], smoothing: float) -> str:
    value, origin = cpt.values[cell], cpt.origin
    if cpt.counts is None or origin.kind == "replaced":
        return figure(value)
    line = cpt.counts[cell[:-1]]
    top, bottom = [line[cell[-1]]], [line.sum()]
    if smoothing:
        top, bottom = [*top, smoothing], [*bottom, smoothing * len(line)]
    if cpt.imagined is not None and (imagined := cpt.imagined[cell[:-1]]).any():
        top, bottom = [*top, imagined[cell[-1]]], [*bottom, imagined.sum()]
    if not sum(bottom):
        return f"no rows, so 1/{len(line)} = {figure(value)}"
    sums = [" + ".join(figure(term, 4) for term in terms) for terms in (top, bottom)]
    return ("{}/{}" if len(top) == 1 else "({})/({})").format(*sums) + f" = {figure(value)}"


def _settings(model: Any) -> str:
    structure = "Given edges"
    if isinstance(model.structure, str):
        structure = _STRUCTURES.get(model.structure, f"k-dependence (k={model.k})")
    parts = [structure, smoothing_in_words(model.smoothing)]
    if binned := [str(variable.name) for variable in model.coding_.variables if variable.bands]:
        parts.append(f"numbers cut into bands: {', '.join(binned[:8])}{', ...' if len(binned) > 8 else ''}")
    kinds = {cpt.origin.kind for cpt in model.network_.cpts.values()}
    if kinds != {"counted"}:
        parts.append(f"trust={model.trust!r}; pass public=None for the training rows alone")
    if "blended" in kinds:
        parts.append("in a blended table, the last term of each sum is its imagined rows")
    if any(
        cpt.origin.trust and cpt.origin.smoothing < model.smoothing for cpt in model.network_.cpts.values()
    ):
        parts.append("the more a table is trusted, the less it is smoothed")
    if model.attribute_weights is not None:
        parts.append("factors are raised to their weights; pass attribute_weights=None for full votes")
    return "; ".join(parts) + "."


def _conclusion(model: Any, row: np.ndarray, total: np.ndarray, shares: np.ndarray) -> str:
    winner, words = shares.argmax(), []
    if gaps := [str(name) for name, code in zip(model.coding_.names, row[:-1], strict=True) if code < 0]:
        words.append(f"Missing or never seen, so summed out: {', '.join(gaps)}.")
    if total.max() == -np.inf:
        words.append("Every product is 0, so the answer is the class prior.")
    verdict = f"Prediction: {model.classes_[winner]}, with probability {round(shares[winner], 12):.3f}"
    if (tied := shares >= shares[winner] * (1 - TIE)).sum() > 1:
        priors = model.network_.coded.prior(len(row) - 1)[tied].round(12)
        reason = (
            "it is the commoner class"
            if (priors == priors.max()).sum() == 1
            else "it is first in label order"
        )
        verdict += f"; it wins the tie as {reason}"
    return " ".join([*words, verdict + "."])
