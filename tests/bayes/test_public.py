"""Published tables and surveys, as they come, in a classifier."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import lazybook as lb
from lazybook.bayes.blending import Offer
from lazybook.bayes.report import distances

X = pd.DataFrame({"age": [20, 30, 40, 44.5, 50, 55, 60, 70, 80, 90], "sex": ["female", "male"] * 5})
y = pd.Series(list("nnnynynnyy"), name="ill").map({"n": "no", "y": "yes"})
AGES = {"age": ["Total", "18–44", "45–64", "≥65"], "%": ["14.7", "4.8 (4.0–5.9)", "18.9", "29.2"]}
RATES = np.array([0.048, 0.189, 0.292])
TWO_PARENTS = [("ill", "age"), ("ill", "sex"), ("sex", "age")]


def by_age(table=AGES, **options):
    return lb.CPT.from_table(table, "ill", ["age"], state="Yes", **options)


def by_sex(**options):
    return lb.CPT.from_table({"Men": 15.4, "Women": 14.1}, "ill", ["sex"], state="yes", **options)


def fitted(public, X=X, y=y, **settings):
    return lb.BayesNetClassifier(public=public, **{"trust": "replace", "smoothing": 0} | settings).fit(X, y)


def reversed_by_hand(shares, rates=RATES):
    return np.array([joint / joint.sum() for joint in (shares * (1 - rates), shares * rates)])


def test_several_one_state_tables_are_reversed(tmp_path):
    model = fitted([by_age(), by_sex(labels={"sex": {"Men": "male", "Women": "female"}})])
    np.testing.assert_allclose(model.network_["age"].values, reversed_by_hand([0.4, 0.3, 0.3]))
    np.testing.assert_allclose(model.network_["sex"].values[1], np.array([14.1, 15.4]) / 29.5)
    assert model.network_["ill"].values.tolist() == [0.6, 0.4]
    assert model.report().used.note.str.contains("reversed.*our shares.*class prior kept").all()
    model.network_.save(tmp_path / "net.json")
    loaded = lb.BayesianNetwork.load(tmp_path / "net.json")
    assert loaded["age"].origin == model.network_["age"].origin
    row = {"age": 64.5, "sex": "male"}
    np.testing.assert_allclose(loaded.query("ill", row), model.predict_proba([row])[0])


def test_given_shares_and_the_sample_size():
    shares = {"18-44": 50, "45-64": 30, "65+": 20}
    model = fitted([by_age(shares=shares, n=1000)])
    np.testing.assert_allclose(model.network_["age"].values, reversed_by_hand([0.5, 0.3, 0.2]))
    cases = 1000 * RATES @ [0.5, 0.3, 0.2]
    np.testing.assert_allclose(model._uses[0].offer.rows.ravel(), [1000 - cases, cases])


def test_population_estimates_only_share_out_the_sample():
    table = {"age": ["<45", "45+"], "no": ["90,000", "60,000"], "yes": ["10,000", "40,000"]}
    model = fitted([lb.CPT.from_table(table, "ill", ["age"], n=8)], trust="auto")
    assert model._uses[0].offer.rows.ravel().tolist() == [6, 2]
    assert model.report().used.trust["age"] <= 8


@pytest.mark.parametrize("trust", ["replace", 1000])
def test_a_value_outside_the_bands_or_suppressed_keeps_its_local_share(trust):
    table = {"age": ["25–44", "45–64", "≥65"], "%": [4.8, "*", 29.2]}
    frame = fitted([by_age(table)], trust=trust).network_["age"].to_frame()
    np.testing.assert_allclose(frame[["outside the bands", "45–64"]], [[1 / 6, 2 / 6], [0, 1 / 4]])


def test_a_one_state_table_and_three_classes():
    model = fitted([by_age()], y=y.mask(X.age < 35, "borderline"))
    np.testing.assert_allclose(model.network_["age"].values, reversed_by_hand([0.4, 0.3, 0.3])[[0, 0, 1]])


def test_labels_that_differ():
    table = partial(lb.CPT.from_table, child="ill", parents=["Sex"], state="yes")
    assert fitted([table({" MALE": 30, "Fe male": 10})]).network_["sex"].values[1] == pytest.approx(
        [0.25, 0.75]
    )
    with pytest.raises(ValueError, match=r"\['female', 'male'\].*\['male', 'women'\].*labels="):
        fitted([table({"Male": 30, "women": 10})])


def test_a_table_by_two_attributes():
    table = {"sex": ["female", "female", "male", "male"], "age": ["<45", "45+"] * 2, "%": [10, 20, 30, 60]}
    table = lb.CPT.from_table(table, "ill", ["sex", "age"], state="yes")
    cases = np.array([[2 * 10, 3 * 20], [2 * 30, 3 * 60]])  # our rows times the rate, by sex and age
    naive, joined = fitted([table]).network_, fitted([table], structure=TWO_PARENTS).network_
    np.testing.assert_allclose(naive["age"].values[1], cases.sum(axis=0) / cases.sum())
    np.testing.assert_allclose(joined["sex"].values[1], cases.sum(axis=1) / cases.sum())
    np.testing.assert_allclose(joined.query("age", {"ill": "yes", "sex": "male"}), [0.25, 0.75])
    direct = fitted([table], structure=[("age", "ill"), ("sex", "ill")]).network_
    assert direct.query("ill", {"age": 50, "sex": "male"})["yes"] == pytest.approx(0.6)


def test_a_lacking_parent():
    model = fitted([by_age(n=100)], structure=TWO_PARENTS)
    for sex in ("female", "male"):
        found = model.network_.query("age", {"ill": "yes", "sex": sex})
        np.testing.assert_allclose(found, reversed_by_hand([0.4, 0.3, 0.3])[1])
    assert "repeated for every sex" in repr(model.report())
    assert model._uses[0].offer.rows.sum() == pytest.approx(100)
    surveyed = fitted(X[["age"]].assign(ill=y), structure=TWO_PARENTS).report()
    assert surveyed.used.note["age"] == "repeated for every sex"
    assert surveyed.unused.why.tolist() == ["it has no column 'sex'"]


def test_tables_that_cannot_be_used_are_reported_as_text():
    blind = lb.CPT.from_table({"female": 0.5, "male": 0.5}, "sex", source="<script>")
    stranger = lb.CPT.from_table({"a": 5, "b": 9}, "ill", ["region"], state="yes")
    with pytest.warns(UserWarning, match="lacks the parent 'ill'.*no column 'region'"):
        report = fitted([by_age(), blind, stranger]).report()
    assert report.unused.table.tolist() == ["P(sex)", "P(ill | region)"]
    assert "&lt;script&gt;" in report._repr_html_() and "<script>" not in report._repr_html_()
    with pytest.raises(ValueError, match="names 'region'"):
        fitted([stranger])
    with pytest.raises(ValueError, match="keep one"):
        fitted([by_age(), by_age()])


def test_the_distances():
    p = np.array([0.2, 0.3, 0.5])
    draws = np.array(list(product(range(3), repeat=5)))
    apart = [np.abs(np.bincount(draw, minlength=3) / 5 - p).sum() / 2 for draw in draws]
    found = distances(np.array([4.0, 1, 0]), Offer.counted(p))
    assert found == pytest.approx((0.6, p[draws].prod(axis=1) @ apart))


def test_a_table_with_our_odds_ratio_is_near_once_recentred():
    ours = pd.DataFrame({"x": list("a" * 800 + "b" * 200 + "a" * 500 + "b" * 500)})
    table = lb.CPT.from_table({"ill": ["no", "yes"], "a": [200, 50], "b": [200, 200]}, "x", ["ill"], n=1e6)
    line = fitted([table], ours, pd.Series(["no"] * 1000 + ["yes"] * 1000, name="ill")).report().used.loc["x"]
    assert line.distance == pytest.approx(0.3) and line.recentred < line.distance / 5


def test_a_weighted_survey_whole_and_in_chunks(tmp_path):
    rows = lb.load("nhanes_weighted").rename(columns={"age_band": "Age", "high_cholesterol": "ill"})
    rows["sex"] = rows.sex.map({"male": "M", "female": "Female "})
    rows.to_csv(tmp_path / "survey.csv", index=False)
    chunks = partial(pd.read_csv, tmp_path / "survey.csv", chunksize=3000)
    expected = pd.crosstab(rows.ill, rows.Age, rows.survey_weight, aggfunc="sum", normalize="index")
    kish = rows.groupby("ill").survey_weight.agg(lambda w: w.sum() ** 2 / (w**2).sum()).sum()
    for source in (rows, chunks):
        model = fitted(lb.Survey(source, "survey_weight", labels={"sex": {"M": "male"}}))
        np.testing.assert_allclose(model.network_["age"].values, expected)
        assert model.network_["sex"].states["sex"] == ("female", "male")
        assert model.report().used.n["age"] == pytest.approx(kish)
    assert len(cross_val_score(model, X, y, cv=2, error_score="raise")) == 2
    with chunks() as once, pytest.raises(ValueError, match=r"lb\.Survey"):
        fitted(once)


def test_our_bands_bin_a_surveys_numbers():
    ours = pd.DataFrame({"age": np.where(X.age < 45, "Under 45", "45+")})
    frame = fitted(X.assign(ill=y), ours).network_["age"].to_frame()
    np.testing.assert_allclose(frame["Under 45"], [3 / 6, 1 / 4])


def test_a_table_comes_before_a_survey():
    sources = fitted([X.assign(ill=y), by_age(source="a report")]).report().used.source
    assert sources.to_dict() == {"age": "a report", "sex": "the survey rows", "ill": "the survey rows"}


def test_a_saved_table_with_a_footnote_and_a_stray_label():
    text = "Age;Percent\n18–44;4,8*\n45–64;18,9\n≥65;29,2\nUnknown;NaN\n* Provisional;\n"
    model = fitted([by_age(lb.read_table("table.csv", text.encode(), text=True))])
    np.testing.assert_allclose(model.network_["age"].values[:, :3], reversed_by_hand([0.4, 0.3, 0.3]))
    assert "suppressed: age = Unknown" in model.report().used.note["age"]
    typed = fitted([by_age({"under forty": 4.8, "45+": 20, "Source: invented": None})])
    assert "'Source: invented' left out" in typed.report().used.note["age"]
    assert "not read as bands of age: 'under forty'" in typed.report().used.note["age"]


def test_the_classes_that_a_table_lumps_together_are_split_by_weight():
    X, y = pd.DataFrame({"a": list("ppqqpq")}), pd.Series(list("AABBCC"), name="y")
    public = [lb.CPT.from_table({"p": 50, "q": 20}, "y", ["a"], state="A")]
    model = lb.BayesNetClassifier([("a", "y")], public=public, trust="replace").fit(X, y, [5, 5, 9, 9, 1, 1])
    np.testing.assert_allclose(model.predict_proba(X[:1]), [[0.5, 0.45, 0.05]])


def test_a_table_of_one_state_may_name_a_declared_class_that_has_no_rows():
    X, y = pd.DataFrame({"a": ["p", "q"]}), pd.Series(pd.Categorical(["well"] * 2, ["ill", "well"]), name="y")
    public = [lb.CPT.from_table({"p": 50, "q": 20}, "y", ["a"], state="ill")]
    model = lb.BayesNetClassifier(public=public, trust="replace").fit(X, y)
    assert model.network_["a"].to_frame().loc["ill", "p"] == pytest.approx(5 / 7)


@pytest.mark.parametrize("weight", [1e6, 1e20, 1e90])
def test_the_distance_by_chance_shrinks_with_the_root_of_the_rows(weight):
    X, y = pd.DataFrame({"a": list("pqpq")}), pd.Series(list("AABB"), name="y")
    public = [lb.CPT.from_table({"A": 50, "B": 50}, "a", ["y"], state="p")]
    used = lb.BayesNetClassifier(public=public).fit(X, y, [weight] * 4).report().used
    assert used["by chance"]["a"] == pytest.approx((4 * np.pi * weight) ** -0.5, rel=1e-4, abs=0)
