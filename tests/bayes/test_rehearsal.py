import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import lazybook as lb
from lazybook.bayes.counting import count
from lazybook.bayes.information import Sample
from lazybook.bayes.left_out import Voter
from lazybook.bayes.rehearsal import FLUKE, LEAST, VOLUMES, rehearse

SIZES = [2, 3, 4, 3]
NAIVE = [(3, 0), (3, 1), (3, 2), (3,)]
WITH_PARENTS = [(0,), (0, 3, 1), (3, 1, 2), (0, 3)]


def some_rows(n):
    random = np.random.default_rng(0)
    classes = random.integers(3, size=n)
    noisy = [(classes + (random.random(n) < 0.3)) % size for size in SIZES[:-1]]
    return np.column_stack([*noisy, classes])


def score(codes, families, smoothings, weights=None):
    cells = {
        v: np.stack([count(codes, SIZES, family, weights) + each for each in smoothings])
        for v, family in enumerate(families)
        if 3 in family
    }
    return rehearse([Voter(cells[v], families[v], 3, LEAST) for v in cells], Sample(codes, SIZES, weights))


def by_refitting(codes, families, smoothing, weights):
    columns = {name: pd.Categorical.from_codes(codes[:, v], range(SIZES[v])) for v, name in enumerate("abcy")}
    X, edges = pd.DataFrame(columns), [("abcy"[p], "abcy"[f[-1]]) for f in families for p in f[:-1]]
    y, chances = X.pop("y"), []
    for row in range(len(X)):
        others = np.maximum(weights - (np.arange(len(X)) == row), 0)
        model = lb.BayesNetClassifier(edges, smoothing=smoothing).fit(X, y, sample_weight=others)
        chances.append(model.predict_proba(X[row : row + 1])[0])
    right = [softmax(volume * np.log(chances), axis=1)[range(len(X)), codes[:, -1]] for volume in VOLUMES]
    return (np.log((1 - FLUKE) * np.array(right) + FLUKE / 3) @ weights).max()


@pytest.mark.parametrize("families", [NAIVE, WITH_PARENTS])
@pytest.mark.parametrize("weights", [[1.0], [0.25, 1, 3]])
def test_the_score_is_that_of_fitting_again_without_each_row(families, weights):
    codes, weights = some_rows(24), np.resize(weights, 24)
    if families is NAIVE:
        codes[::5, 1] = -1
    expected = [by_refitting(codes, families, smoothing, weights) for smoothing in (0.1, 2)]
    np.testing.assert_allclose(score(codes, families, (0.1, 2), weights), expected)


def test_many_rows_score_as_their_counts_do():
    codes = some_rows(30_000)
    distinct, copies = np.unique(codes, axis=0, return_counts=True)
    np.testing.assert_allclose(score(codes, NAIVE, (0, 1)), score(distinct, NAIVE, (0, 1), 1.0 * copies))


def test_one_impossible_row_costs_no_more_than_a_fluke():
    codes = np.repeat([[0, 0, 0, 0], [1, 1, 1, 1], [0, 0, 0, 1]], [50, 50, 1], axis=0)
    assert np.log(FLUKE / 3) - 1 < score(codes, NAIVE, (0,))[0] < np.log(FLUKE / 3)
