from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.stats import dirichlet_multinomial

import lazybook as lb
from lazybook.bayes.blending import Offer, completed, completed_left_out, mixed
from lazybook.bayes.evidence import STRENGTHS, log_evidence, shared_chances

Y = pd.Series(np.repeat(["no", "yes"], 50), name="C")
CLEAR = ["lo"] * 45 + ["hi"] * 5 + ["lo"] * 15 + ["hi"] * 35


def table(name, hi, n=None):
    return lb.CPT.from_table({"C": ["no", "yes"], "p": hi}, name, ["C"], state="hi", n=n)


def fitted(public, **columns):
    return lb.BayesNetClassifier(public=public).fit(pd.DataFrame(columns), Y).network_


def test_learned_trust_follows_the_evidence():
    right, rough, wrong = (
        fitted([table("X", hi)], X=CLEAR)["X"].origin.trust for hi in ([0.1, 0.7], [0.3, 0.55], [0.7, 0.1])
    )
    assert right > len(Y) > rough > wrong == 0


def test_a_table_is_never_trusted_beyond_its_sample_size():
    assert fitted([table("X", [0.1, 0.7], n=30)], X=CLEAR)["X"].imagined.sum() == pytest.approx(30)
    millions = {"C": ["no", "yes"], "lo": [18e6, 3e6], "hi": [2e6, 7e6]}
    imagined = fitted([lb.CPT.from_table(millions, "X", ["C"], n=30)], X=CLEAR)["X"].imagined
    np.testing.assert_allclose(imagined.sum(axis=1), [20, 10])


def test_a_table_with_too_few_rows_to_judge_it_shares_the_others_reputation():
    sparse = ["lo", *[None] * 98, "hi"]
    columns = {"A": CLEAR, "B": CLEAR, "C2": CLEAR, "X": sparse}
    good, bad = (
        fitted([table("X", [0.4, 0.5]), *(table(name, hi) for name in ("A", "B", "C2"))], **columns)["X"]
        for hi in ([0.1, 0.7], [0.7, 0.1])
    )
    assert good.origin.trust > 100 and bad.origin.trust <= 1


def test_the_right_outline_with_the_wrong_vote_earns_nothing():
    # Both classes live in 2 of 20 states, so the swapped table still fits far better than an even one.
    rows = pd.Categorical([0] * 35 + [1] * 15 + [0] * 15 + [1] * 35, range(20))
    survey = pd.DataFrame({"X": rows, "C": Y[::-1].to_numpy()})
    public = [lb.CPT.from_data(pd.concat([survey] * 50), "X", ["C"])]
    assert fitted(public, X=rows)["X"].origin.trust == 0


def test_a_survey_of_other_people_lends_its_odds_ratio_but_not_its_outline():
    # Our odds of "hi" are 1/9 and 7/3. The survey's are a twentieth of those, so the ratio is 21 in both.
    cpt = fitted([table("X", [1 / 181, 7 / 67])], X=CLEAR)["X"]
    imagined = cpt.imagined[:, [cpt.states["X"].index(state) for state in ("hi", "lo")]]
    odds = imagined[:, 0] / imagined[:, 1]
    assert odds[1] / odds[0] == pytest.approx(21) and odds[1] > 1 and cpt.origin.trust > 10


def test_a_clinic_keeps_its_own_class_shares_whatever_the_other_tables_say():
    public = [table(name, [0.1, 0.7]) for name in "ABD"] + [lb.CPT.from_table({"no": 95, "yes": 5}, "C")]
    network = fitted(public, A=CLEAR, B=CLEAR, D=CLEAR)
    assert network["C"].values[1] > 0.48 and network["A"].origin.trust > 100


def test_smoothing_gives_way_to_a_trusted_table_and_the_working_shows_it():
    X = pd.DataFrame({"X": CLEAR, "own": CLEAR[::-1]})
    model = lb.BayesNetClassifier(public=[table("X", [0.1, 0.7], n=32)], smoothing=2).fit(X, Y)
    # All 32 rows are trusted, 16 in each class, which leaves 4 / (4 + 16) of the smoothing.
    assert [model.network_[name].origin.smoothing for name in X] == pytest.approx([0.4, 2])
    assert model.network_["X"].to_frame().loc["yes", "hi"] == pytest.approx((35 + 0.4 + 11.2) / 66.8)
    shown = str(model.explain({"X": "hi", "own": "lo"}))
    assert "(35 + 0.4 + 11.2)/(50 + 0.8 + 16)" in shown and "the less it is smoothed" in shown


def test_a_line_about_which_the_table_is_silent_keeps_its_smoothing():
    X, y = pd.DataFrame({"X": [*CLEAR, "hi", "hi"]}), pd.Series([*Y, "rare", "rare"], name="C")
    printed = {"C": ["no", "yes", "rare"], "hi": ["10%", "70%", "*"], "lo": ["90%", "30%", "*"]}
    model = lb.BayesNetClassifier(public=[lb.CPT.from_table(printed, "X", ["C"])]).fit(X, y)
    assert model.network_["X"].origin.trust > 100
    assert model.network_["X"].to_frame().loc["rare", "hi"] == pytest.approx(3 / 4)
    assert "(2 + 1)/(2 + 2)" in str(model.explain({"X": "hi"}))


def test_rows_in_states_that_a_table_omits_do_not_vouch_for_it():
    # The tables deny a real vote. Our rows' other states are noise, which only a leak could make useful.
    def draw(n, random):
        yes = random.random((n, 1)) < 0.5
        telling = np.where(random.random((n, 6)) < 0.35 + 0.3 * yes, "hi", "lo")
        states = np.where(random.random((n, 6)) < 0.5, telling, random.choice(list("rstuvw"), (n, 6)))
        return pd.DataFrame(states, columns=list("ABDEFG")), pd.Series(
            np.where(yes[:, 0], "yes", "no"), name="C"
        )

    blind = {"C": ["no", "yes"], "hi": [0.5, 0.5], "lo": [0.5, 0.5]}
    public, random = [lb.CPT.from_table(blind, name, ["C"]) for name in "ABDEFG"], np.random.default_rng(0)
    models = [lb.BayesNetClassifier(public=public, trust=trust) for trust in (0, "auto", "replace")]
    test, studies = draw(2000, random), [draw(100, random) for _ in range(30)]
    ignoring, learned, replacing = (np.mean([m.fit(*each).score(*test) for each in studies]) for m in models)
    assert ignoring - learned < (ignoring - replacing) / 5


@pytest.mark.parametrize("smoothing", [0, 1])
def test_a_cell_completed_without_its_own_row(smoothing):
    counts = np.array([[3.0, 1, 5, 2], [1, 0.5, 2, 4]])
    shares, listed = np.array([[0.2, 0.8, 0, 0], [0, 0, 0, 0]]), np.array([True, True, False, False])
    offer = Offer(shares, listed, np.full((2, 1), np.inf))
    for cell in np.ndindex(counts.shape):
        others = counts.copy()
        others[cell] = max(counts[cell] - 1, 0)
        expected = completed(others, offer, smoothing)[cell]
        assert completed_left_out(counts, offer, smoothing)[cell] == pytest.approx(expected)


def test_a_printed_zero_rules_nothing_out():
    cpt = fitted([table("X", [0, 0.7])], X=["lo"] * 65 + ["hi"] * 35)["X"]
    assert cpt.origin.trust > 400 and cpt.origin.smoothing == 0.01 and cpt.values.min() > 0


def test_a_survey_that_misfiles_some_kinds_of_row_is_turned_down():
    # Each table of this survey fits well enough to be believed, if it is judged alone.
    letters = lb.load("letter")
    X, y = letters.drop(columns="lettr"), letters.lettr <= "M"
    models = {trust: lb.BayesNetClassifier(trust=trust) for trust in ("replace", "auto")}
    results = lb.run_protocol(models, X, y, drift=lb.ConceptDrift(0.375, letters.lettr))
    means = 100 * results.groupby(["model", "injected"]).accuracy.mean()
    assert means["auto", "all"] > means["auto", "none"] - 0.5 > means["replace", "all"] + 3


def test_a_rehearsal_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e8))
    X = pd.DataFrame({name: pd.Categorical(range(100), range(500)) for name in "AB"})
    model = lb.BayesNetClassifier([("C", "A"), ("C", "B"), ("A", "B")], public=X.assign(C=Y))
    with pytest.raises(ValueError, match=r'trust="auto" needs .* give trust a number'):
        model.fit(X, Y)
    assert model.set_params(trust=10).fit(X, Y).score(X, Y) == 1


def test_a_state_that_the_table_omits_keeps_its_local_share():
    offer = Offer(np.array([0.5, 0.5, 0]), np.array([True, True, False]), np.array([np.inf]))
    assert mixed(np.array([1.0, 5, 2]), offer, 1000, smoothing=0)[0][2] == pytest.approx(2 / 8)


def test_the_evidence_is_the_dirichlet_multinomials():
    counts, survey = np.array([[3.0, 0, 5], [1, 1, 0]]), np.array([[10.0, 20, 70], [0, 3, 1]])
    expected = [
        sum(
            dirichlet_multinomial.logpmf(ours, 1 + min(s, theirs.sum()) * theirs / theirs.sum(), ours.sum())
            for ours, theirs in zip(counts.astype(int), survey, strict=True)
        )
        for s in STRENGTHS
    ]
    # SciPy counts the orders of the rows as well, which is the same factor at every strength.
    np.testing.assert_allclose(
        np.diff(log_evidence(counts, Offer.counted(survey))), np.diff(expected), atol=1e-9
    )


def test_sharing_agrees_with_adding_up_every_case():
    likelihoods, odd = np.random.default_rng(0).random((3, 4)), np.array([0.1, 0.1, 0.5])
    expected, beforehand = np.zeros((3, 4)), np.array([9, 9, 1, 1])
    for survey, *own in product(range(4), repeat=4):
        chance = beforehand[survey] * np.prod(
            [((1 - odd[t]) * (h == survey) + odd[t] / 4) * likelihoods[t, h] for t, h in enumerate(own)]
        )
        expected[range(3), own] += chance
    np.testing.assert_allclose(
        shared_chances(np.log(likelihoods), odd, beforehand), expected / expected[0].sum()
    )
