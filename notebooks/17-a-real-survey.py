# %% [markdown]
# # 17. A real survey
#
# So far the survey has been make-believe: we dealt it from the same rows as our own study. The paper says that the
# ideal test would use a real survey, and this chapter makes that test. A national health survey has examined five
# thousand people. A heart clinic, decades earlier, examined three hundred. Can the first help the second?
#
# By the end you will be able to
#
# - line up the columns of two studies, and spot those that only look alike;
# - type in a table as an agency prints it, and turn it round by Bayes' rule;
# - read the classifier's report on each table that it was given;
# - judge a classifier's probabilities, when one class is too rare for accuracy to mean much;
# - avoid the classic trap, which is to borrow the survey's share of ill people.
#
# You need [chapter 14](14-cpt-injection-letter.ipynb) for injection, and
# [chapter 16](16-when-public-knowledge-misleads.ipynb) for learned trust.
#
# **This is a lesson in method, not medical advice.** None of these models is fit to judge anybody's health.

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import lazybook as lb
from lazybook import book
from lazybook.book import injection, real_survey

nhanes, heart, nhefs = lb.load("nhanes"), lb.load("heart"), lb.load("nhefs")

# %% tags=["hide-input"]
# Text: the three sources
book.say(f"""
| Data | Who | When | People | Its part here |
|---|---|---|---|---|
| NHANES | US adults, ill or well | 2017–2018 | {len(nhanes):,} | the survey |
| Cleveland | patients tested for coronary artery disease | published in 1989 | {len(heart)} | a small study |
| NHEFS | US adults who smoked in 1971, followed up | 1971–1992 | {len(nhefs):,} | a second small study |

NHANES is the US National Health and Nutrition Examination Survey. NHEFS, its Epidemiologic Follow-up Study, went back to
people who had been examined in the 1970s. So the three were collected separately. We shall draw small training sets from the last two, and keep other rows of theirs
for testing.
""")

# %% [markdown]
# ## A table as it is printed
#
# We begin with the smallest piece of public knowledge there is. The *National Diabetes Statistics Report* of the US
# Centers for Disease Control and Prevention (CDC) gives the percentage of adults with diabetes, with 95% intervals.
# Type it in as it stands: dashes, brackets, total and all.

# %%
printed = {
    "age": ["Total", "18–44", "45–64", "≥65"],
    "Percent (95% CI)": ["14.7", "4.8 (4.0–5.9)", "18.9 (16.1–22.1)", "29.2 (26.4–32.1)"],
}
by_age = lb.CPT.from_table(printed, "diabetes", parents=["age"], state="yes", source="CDC")
book.table(by_age.to_frame())

# %% [markdown]
# `state="yes"` says whose figures these are; the other column is what is left. The labels will cut our own `age` column
# into the same bands, so that someone of 44½ falls in `18–44`.
#
# We need some patients of our own. For this first example we borrow 120 people from NHANES, and count "borderline" as
# no. The report also has a table by sex, so let us add that. Our first attempt to use it will be refused.

# %%
people = nhanes.dropna(subset="diabetes").replace({"diabetes": {"borderline": "no"}})
people = people[["age", "sex", "bmi", "diabetes"]]
ours = people.sample(120, random_state=0)

by_sex = lb.CPT.from_table({"Men": 15.4, "Women": 14.1}, "diabetes", ["sex"], state="yes", source="CDC")

# %%
try:
    lb.BayesNetClassifier(public=[by_age, by_sex]).fit(ours.drop(columns="diabetes"), ours.diabetes)
except ValueError as refusal:
    print(refusal)

# %% [markdown]
# Our column says `male` and `female`. The package would have matched `Male` to `male`. It will not guess that `Men`
# means the same, since a wrong guess would give a wrong answer and no sign of it. We must say so, with `labels=` when
# the table is made, or afterwards like this.

# %%
by_sex = by_sex.relabelled({"sex": {"Men": "male", "Women": "female"}})

# %% [markdown]
# ## Turning it round
#
# There is a deeper mismatch. The report gives P(diabetes | age), because that is what its readers ask. A naive Bayes
# classifier holds P(age | diabetes). They are different things: fewer than a third of the old have diabetes, yet the
# old may be half of all who have it.
#
# To get from one to the other we need to know how common each age is. Picture everyone as a square, cut into a column
# for each band, as wide as that band is common. Shade each column up to its published rate. The shaded area is
# everyone with diabetes, and we ask how much of it lies in each column.

# %%
rates = by_age.to_frame()["yes"]
in_band = pd.cut(ours.age, [18, 45, 65, np.inf], right=False, labels=rates.index)
shares = in_band.value_counts(normalize=True)[rates.index]

# %% tags=["hide-input"]
# Figure: Bayes' rule as areas
fig, axes = book.figure(1, 2, size=(8.5, 3.6), width_ratios=[3, 2])
real_survey.turned_round(axes, rates, shares)
book.show(
    fig,
    caption="The heights come from the report and the widths from our own rows. Each bar on the right is one dark "
    "area's share of all three.",
    alt="On the left, three columns shaded to 4.8%, 18.9% and 29.2%. On the right, three rising bars that add up to 1.",
)

# %% [markdown]
# That is Bayes' rule. For a band $x$ and a class $c$, with the sum running over all the bands,
#
# $$P(x \mid c) = \frac{P_\text{survey}(c \mid x) \, P_\text{ours}(x)}
# {\sum_{x'} P_\text{survey}(c \mid x') \, P_\text{ours}(x')}$$
#
# The shares $P_\text{ours}(x)$ need no labels and use all our rows at once, so even a small study knows them fairly
# well. The hard part, how the risk changes with age, comes from the report.

# %% tags=["hide-input"]
# Text: the working
cases = rates * shares
lines = "\n".join(
    f"| {band} | {rates[band]:.3f} | {shares[band]:.3f} | {cases[band]:.4f} | {cases[band] / cases.sum():.3f} |"
    for band in rates.index
)
book.say(f"""
| Age | Published rate | Our share | Product | P(age given diabetes) |
|---|---|---|---|---|
{lines}
| all | | 1 | {cases.sum():.4f} | 1 |

For the people without diabetes, do the same with one minus each rate. In NumPy, both classes take two lines.
""")

# %%
joint = np.array([1 - rates, rates]) * shares.to_numpy()  # P(class, band)
turned = joint / joint.sum(axis=1, keepdims=True)  # P(band | class)

plain = lb.BayesNetClassifier(public=[by_age, by_sex], trust="replace", smoothing=0)
plain.fit(ours.drop(columns="diabetes"), ours.diabetes)
assert np.allclose(turned, plain.network_["age"].values)

# %% [markdown]
# The classifier does this for any table that comes the wrong way round. Notice what it does *not* take: the report's
# overall 14.7%. The class prior stays ours. We shall see why that matters.
#
# With the default settings it also learns how far to trust each table. Here is its report, which you met in chapter 16.

# %%
model = lb.BayesNetClassifier(public=[by_age, by_sex]).fit(ours.drop(columns="diabetes"), ours.diabetes)
assert (model.report().used.distance < model.report().used["by chance"] + 0.01).all()
model.report()

# %% [markdown]
# Both tables are about as near to our rows as chance allows, and both are trusted.
#
# The *n* is unknown because we gave none. If a source says how many people were asked, pass it as `n=`, and the table
# will never count for more rows than that. Do not pass the millions that it estimates for the whole country.
#
# ## Did it help?
#
# Accuracy is a poor judge here. Most people do not have diabetes, so "no, always" scores well. We use two better ones.
#
# - **AUC** is the chance that a random ill person is given a higher risk than a random well one, with a tie counting
#   half. Guessing scores 0.5 and a perfect ranking 1. It cares only about the order.
# - **Log loss**, from chapter 16, cares whether the risks themselves are believable. Lower is better.
#
# The trial is that of chapter 14. Shuffle the rows, keep a third for testing, train on a few of the others, and repeat
# 20 times. In the code, each of chapter 16's policies is a pair: the public tables, and the trust to give them. To
# ignore the survey we give its tables a trust of 0, so that every policy uses the same bands.


# %%
def chances(train, test, public, trust, bins=4):
    """Each test row's probability of "yes". The class is the last column."""
    model = lb.BayesNetClassifier(public=public, trust=trust, bins=bins)
    model.fit(train.iloc[:, :-1], train.iloc[:, -1])
    return model.predict_proba(test.iloc[:, :-1])[:, 1].round(12)  # rounded, so that ties stay ties


def scores(ill, chance):
    return {"AUC": roc_auc_score(ill, chance), "log loss": -np.log(np.where(ill, chance, 1 - chance)).mean()}


def split(rows, size, repeat):
    shuffled = rows.astype({rows.columns[-1]: "category"}).sample(frac=1, random_state=repeat)
    return shuffled[:size], shuffled[-(len(rows) // 3) :]


def trial(rows, policies, sizes):
    lines = []
    for size in sizes:
        for repeat in range(20):
            train, test = split(rows, size, repeat)
            for name, (public, trust) in policies.items():
                scored = scores(test.iloc[:, -1] == "yes", chances(train, test, public, trust))
                lines.append({"rows": size, "repeat": repeat, "policy": name} | scored)
    return pd.DataFrame(lines)


cdc = [by_age, by_sex]
typed = trial(people, {"ignoring": (cdc, 0), "learned trust": (cdc, "auto")}, sizes=[20, 120])
book.table(typed.groupby(["rows", "policy"])[["AUC", "log loss"]].mean().reset_index(), index=False)


# %% tags=["hide-input"]
# Text: what five numbers bought
def summary(results, score="AUC"):
    return real_survey.gains(results, score, test_share=1 / 3)


def stated(line):
    return f"{line.gain:+.3f} (95% interval {line.low:+.3f} to {line.high:+.3f})"


few, more = (summary(typed).loc["learned trust", size] for size in (20, 120))
assert few.gain > more.gain > 0
book.say(f"""
Five typed numbers change the AUC by **{stated(few)}** with 20 rows, and by {stated(more)} with 120. The intervals are
the corrected ones of chapter 14, which allow for the repeats sharing rows.

But this was a kind test. The CDC's report draws on NHANES, and so did our "patients". Next we try patients who have
nothing to do with the survey.
""")

# %% [markdown]
# ## Lining up the columns
#
# No program can do this part. You must read how each column was measured, and decide whether it means the same in both
# studies. Here is Cleveland against NHANES.
#
# | Cleveland | NHANES | The same? | What we do |
# |---|---|---|---|
# | `age`, `sex` | `age`, `sex` | Yes. | use them |
# | `systolic_bp` | `systolic_bp` | Yes: at rest, in mm Hg. | use it |
# | `cholesterol` | `cholesterol` | The same unit, but decades apart. | use it, and watch it |
# | `high_fasting_sugar` | `diabetes` | No. One is a blood test on the day, the other a diagnosis ever received. | leave it out |
# | `disease` | `heart_attack` | No. One is a narrowed artery found now, the other an attack survived at any time. | pair them anyway |
#
# The last line is a gamble, and a typical one: a survey seldom has exactly your class. We bet that what goes with a
# heart attack also goes with a narrowed artery. Let us count the survey's tables, and look at them beside the clinic's.

# %%
cuts = {"age": [44, 54, 64], "systolic_bp": [119, 139], "cholesterol": [199, 239], "bmi": [25, 30]}


def tables(rows, attributes, target):
    """P(attribute | class) for each attribute."""
    bins = {name: {name: cuts[name]} if name in cuts else {} for name in attributes}
    return [lb.CPT.from_data(rows, name, [target], bins=bins[name], source="NHANES") for name in attributes]


shared = ["age", "sex", "systolic_bp", "cholesterol"]
clinic, nation = heart[[*shared, "disease"]], nhanes.rename(columns={"heart_attack": "disease"})
surveyed = tables(nation, shared, "disease")

# %% tags=["hide-input"]
# Figure: the survey's tables and the clinic's
own = tables(clinic, shared, "disease")
fig, axes = book.figure(2, 4, size=(9.5, 4.6), sharey=True, sharex="col", width_ratios=[4, 2, 3.3, 3.3])
real_survey.by_class(axes, {"NHANES": surveyed, "Cleveland": own}, {"no": "well", "yes": "ill"})
book.show(
    fig,
    caption="Compare the survey with the clinic twice: for the overall shape, and for the taller bar of each pair.",
    alt="Two rows of four bar charts. In both, the ill are older, more often male and have higher blood pressure. "
    "Cholesterol is mostly low in NHANES, and lower among the ill; in Cleveland it is mostly high, and higher among them.",
)
theirs_high, ours_high = surveyed[3].values[:, -1], own[3].values[:, -1]
assert theirs_high[1] < theirs_high[0] < ours_high[0] < ours_high[1]
book.say(f"""
In the words of chapter 16, the *outlines* differ everywhere: the clinic saw mostly men in middle age. Yet age, sex and blood
pressure *vote* the same way in both, as the taller bar of each pair mostly shows.

Cholesterol does not. In Cleveland it is 240 or more in {ours_high[1]:.0%} of the ill and
{ours_high[0]:.0%} of the well. In NHANES the figures are {theirs_high[1]:.0%} and {theirs_high[0]:.0%}: high
cholesterol votes for *health*. A likely reason is that people who survive a heart attack are treated to lower it,
though these columns cannot show that. The same name and the same unit can hide a different meaning.
We keep the table in, as you would have done without all {len(clinic)} patients to check
it against.
""")

# %% [markdown]
# ## The clinic
#
# Wrong outlines with useful votes are what chapter 16's recentring is for. Let us try the three policies, from 20
# patients up. Bear in mind that all this chapter's data were in view when learned trust was designed, so they may
# flatter that policy.


# %%
def policies(public):
    return {"ignoring": (public, 0), "replacing": (public, "replace"), "learned trust": (public, "auto")}


sizes = [20, 40, 80, 160]
at_clinic = trial(clinic, policies(surveyed), sizes)

# %% tags=["hide-input"]
# Figure: learning curves for the clinic
fig, axes = book.figure(2, 2, size=(9, 6), height_ratios=[3, 2])
real_survey.learning_curves(axes, at_clinic, test_share=1 / 3)
book.show(
    fig,
    caption="Cleveland, helped by NHANES. Above, the means of 20 repeats. Below, the change from ignoring the survey, "
    "with corrected 95% intervals.",
    alt="Learning curves from 20 to 160 rows. Replacing is level, best at 20 rows and worst in log loss at 160. The "
    "other curves improve with more rows. Every interval is wide.",
)
LEARNED = "learned trust"
auc, loss = summary(at_clinic), summary(at_clinic, "log loss")
first = auc.xs(20, level=1)
assert first.gain["replacing"] > first.gain[LEARNED] > 0
assert loss.gain["replacing", 160] > 2 * loss.gain[LEARNED, 160] > 0
assert (auc.low <= 0).all() and (auc.high >= 0).all()
book.say(f"""
With 20 patients the survey raises the mean AUC from {first["mean"]["ignoring"]:.3f} to
**{first["mean"]["replacing"]:.3f}** if we replace our tables. But replacing never learns, and our own rows catch up. At
160 of them it *adds* {loss.gain["replacing", 160]:.3f} to the log loss.

Learned trust is more careful at both ends. It reaches **{first["mean"][LEARNED]:.3f}** at 20 rows. At 160 it too is a
little worse than ignoring the survey: by {loss.gain[LEARNED, 160]:.3f} in log loss, and the AUC changes by
{auc.gain[LEARNED, 160]:+.3f}.

Now look at the lower left panel. **Every interval for the AUC includes 0**, even that of the largest gain,
{stated(first.loc["replacing"])}. One draw of 20 patients differs wildly from the next, and we have only {len(clinic)} to
draw from. The curves are suggestive, and no more.

Here is what the classifier makes of each table when it sees all the patients.
""")

# %%
report = lb.BayesNetClassifier(public=surveyed).fit(clinic[shared], clinic.disease).report()
book.table(report.used.loc[:, "n":"by chance"], digits=2, formats={"n": ",.0f", "trust": ",.0f"})

# %% tags=["hide-input"]
# Text: reading the report
used = report.used
assert (used.distance > 2 * used["by chance"]).all() and (used.recentred < used.distance).all()
assert used.trust.idxmin() == "cholesterol"
book.say(f"""
As they come, all four tables are more than twice as far from our rows as chance would put them. Most of that is
outline, and recentring removes it: for age, {used.distance["age"]:.2f} becomes {used.recentred["age"]:.2f}. What is
left is about the vote. With every patient to go on, the classifier has picked out `cholesterol` by itself, and gives it
{used.trust["cholesterol"]:,.0f} imagined rows where the others get {used.trust.drop("cholesterol").min():,.0f} or more.
That is still more than a table that points the wrong way deserves. Learned trust limits the damage of a bad table; it
does not spare you from reading it. With 30 patients, as in the explorer below, it may not notice at all.
""")

# %% [markdown]
# ## Explore: choose the tables
#
# Suppose that we flag every patient whose risk is above some threshold. At a threshold of 1 nobody is flagged. As it
# falls, we flag more of the ill, and more of the well too. Plot one share against the other, and you have a **ROC
# curve**. The *area under the curve* is the AUC, which is how it got its name. Here are the curves for one draw of
# patients.

# %% tags=["hide-input"]
# Explorer: which tables, and how many rows
class_table = lb.CPT.from_data(nation, "disease", source="NHANES")


def draw(ax, size, repeat, prior, **chosen):
    train, test = split(clinic, size, repeat)
    offered = dict(zip(shared, surveyed, strict=True))
    public = [offered[name] for name in shared if chosen[name]] + [class_table] * prior
    bins = {name: cuts[name] for name in shared if name in cuts}  # the same bands, ticked or not
    given = {name: chances(train, test, *policy, bins) for name, policy in policies(public).items()}
    real_survey.roc(ax, test.disease == "yes", given)
    scored = pd.DataFrame({name: scores(test.disease == "yes", chance) for name, chance in given.items()})
    used = lb.BayesNetClassifier(public=public, bins=bins).fit(train[shared], train.disease).report().used
    return [book.table(scored.T), book.table(used.loc[:, "trust":"recentred"], 2, {"trust": ",.0f"})]


book.Explorer(
    draw,
    {
        "size": book.Slider(20, 200, value=30, step=10, label="training rows"),
        "repeat": book.Slider(0, 19, value=0, label="draw"),
        **{name: book.Checkbox(True, label=name) for name in shared},
        "prior": book.Checkbox(False, label="the class table"),
    },
    size=(4.6, 4.2),
    caption="Tick the tables to take from NHANES. The nearer a curve comes to the top left corner, the better.",
    alt="Three stepped curves above a dotted diagonal, beside tables of scores and of trust.",
)

# %% tags=["hide-cell"]
# What the suggestions below promise, checked
draws = trial(clinic, policies(surveyed), [30]).pivot(index="repeat", columns="policy", values="AUC")
assert draws.idxmax(axis=1).nunique() == 3
assert np.ptp(auc["mean"]["replacing"]) < 0.002

# %% [markdown]
# Things to try:
#
# 1. Step through the draws at 30 rows. Any of the three policies can come out on top. One draw proves nothing.
# 2. Stay on one draw, and slide the training rows up. Replacing's curve does not move, since our rows now supply only
#    the class prior.
# 3. Tick the class table. Replacing's curve still stays where it was. Now look at its log loss.
#
# ## The trap
#
# That last table deserves a section. A survey's most reliable figure is how many people are ill, so it is tempting to
# take that too. But a clinic's patients are not the public. They came because something was wrong.

# %%
train, test = split(clinic, size=100, repeat=0)
trapped = policies([*surveyed, lb.CPT.from_data(nation, "disease")])
given = {name: chances(train, test, *policy) for name, policy in trapped.items()}

# %% tags=["hide-input"]
# Figure: the risks given to the test patients
ill = test.disease == "yes"
fig, axes = book.figure(1, 3, size=(9, 2.9), sharey=True)
real_survey.risks(axes, given, ill.mean())
book.show(
    fig,
    caption="The risks given to the same patients. The dotted line is the share who really are ill.",
    alt="Three histograms. The first and third spread around the dotted line. The middle one is piled up near 0.",
)
trap = trial(clinic, trapped, [100]).groupby("policy")[["AUC", "log loss"]].mean()
assert (given["replacing"] < 0.5).all() and np.isclose(
    trap.AUC["replacing"], auc["mean"]["replacing", 20], atol=0.002
)
assert trap["log loss"]["learned trust"] < trap["log loss"]["ignoring"] + 0.02
book.say(f"""
In NHANES {class_table.values[1]:.0%} have had a heart attack. In the clinic {(clinic.disease == "yes").mean():.0%} are
ill. With the class table replaced, the classifier calls **every test patient well**, though {ill.sum()} of the
{len(ill)} are not.

The AUC does not notice: it is still {trap.AUC["replacing"]:.3f} over 20 repeats, since lowering everybody's odds by one
factor keeps their order. The log loss does. It goes from {trap["log loss"]["ignoring"]:.2f} to
**{trap["log loss"]["replacing"]:.2f}**, far worse than saying "50%" to everyone. Always report both.

The default survives, at {trap["log loss"]["learned trust"]:.2f}. A hundred rows are ample to show that this table is
not about them.
""")

# %% [markdown]
# ## A second study
#
# One study could be a fluke. For NHEFS we can build a class that really
# is the same in both sources: blood pressure *measured* at 140/90 or above. The attributes take more work.
#
# | NHEFS | NHANES | The catch | What we do |
# |---|---|---|---|
# | `high_bp_1971` | the measured pressure | A diagnosis, and not a measurement. | use the readings of 1982 |
# | `age_1971` | `age` | Eleven years before those readings. | add 11 |
# | `weight_kg_1982`, `height_cm` | `bmi` | Not the same quantity. | work out the BMI |
# | `quit_smoking_by_1982` | `smokes_now` | Yes and no are the other way round, and the survey has three answers. | flip one, merge the other |
# | `cholesterol_1971` | `cholesterol` | Taken eleven years before the pressure, and not on the same day. | leave it out |
# | everyone once smoked, and is now 36 or more | all adults | Another population. | keep only such people |


# %%
def high_bp(systolic, diastolic):
    high = (systolic >= 140) | (diastolic >= 90)
    return high.map({True: "yes", False: "no"}).where(systolic.notna() & diastolic.notna())


cohort = pd.DataFrame(
    {
        "age": nhefs.age_1971 + 11,
        "sex": nhefs.sex,
        "bmi": nhefs.weight_kg_1982 / (nhefs.height_cm / 100) ** 2,
        "education": nhefs.education,
        "smokes": nhefs.quit_smoking_by_1982.map({"yes": "no", "no": "yes"}),
        "high_bp": high_bp(nhefs.systolic_bp_1982, nhefs.diastolic_bp_1982),
    }
).dropna(subset="high_bp")

smokers = nhanes.assign(
    smokes=nhanes.smokes_now.map({"every day": "yes", "some days": "yes", "not at all": "no"}),
    high_bp=high_bp(nhanes.systolic_bp, nhanes.diastolic_bp),
).query("ever_smoked == 'yes' and age >= 36")

in_cohort = trial(cohort, policies(tables(smokers, cohort.columns[:-1], "high_bp")), sizes)

# %% tags=["hide-input"]
# Figure: learning curves for the cohort
fig, axes = book.figure(2, 2, size=(9, 6), height_ratios=[3, 2])
real_survey.learning_curves(axes, in_cohort, test_share=1 / 3)
book.show(
    fig,
    caption="NHEFS in 1982, helped by NHANES 35 years later. The panels are as before.",
    alt="Learning curves from 20 to 160 rows. Replacing and learned trust are best at every "
    "size. Ignoring the survey starts far behind and closes in.",
)
auc_2, loss_2 = summary(in_cohort), summary(in_cohort, "log loss")
assert (auc_2.gain[["replacing", LEARNED]] > 0).all() and (loss_2.gain[["replacing", LEARNED]] < 0).all()
assert auc_2["mean"][LEARNED, 20] > auc_2["mean"]["ignoring", 80]
clear = sum(((each.loc[LEARNED].low > 0) | (each.loc[LEARNED].high < 0)).sum() for each in (auc_2, loss_2))
assert 1 < clear < 2 * len(sizes) and auc_2.low[LEARNED, 20] > 0 > loss_2.high[LEARNED, 20]
book.say(f"""
Here the survey helps, on average, at every size. Under learned trust, 20 rows reach an AUC of
**{auc_2["mean"][LEARNED, 20]:.3f}**, which is more than 80 rows reach alone ({auc_2["mean"]["ignoring", 80]:.3f}). The
change at 20 rows is {stated(auc_2.loc[LEARNED, 20])} in AUC, and {stated(loss_2.loc[LEARNED, 20])} in log loss. But
only {clear} of that policy's {2 * len(sizes)} intervals exclude 0, and we have not adjusted for looking at so many.

Why is this case kinder than the clinic's? We cannot be sure from two studies. But here the class means the same in both
sources, and we chose the survey's people to resemble ours.
""")

# %% [markdown]
# ## Where it fails
#
# We gave the clinic only the four attributes that the survey shares. The real clinic has nine more, among them an
# exercise test and a scan of the heart, which no national survey would run.

# %%
two = {name: policies(surveyed)[name] for name in ("ignoring", "learned trust")}
fully_tested = heart.assign(max_heart_rate=pd.cut(heart.max_heart_rate, [0, 130, 160, 250]))
fully_tested = fully_tested.astype(dict.fromkeys(heart.columns.drop([*shared, "st_depression"]), "category"))
with_tests = trial(fully_tested, two, sizes=[20, 80])

# %% tags=["hide-input"]
# Figure: four attributes against thirteen
full = summary(with_tests)
heights = pd.DataFrame(
    {
        f"{count} attributes, {size} rows": each["mean"].xs(size, level=1)[list(two)]
        for count, each in ((4, auc), (13, full))
        for size in (20, 80)
    }
).T
fig, ax = book.figure(size=(7.5, 2.8))
injection.dots(ax, heights.rename_axis("the clinic has"), "mean AUC", legend="upper right")
book.show(
    fig,
    caption="The survey's help is small beside that of the clinic's own tests.",
    alt="Four pairs of markers. Those for thirteen attributes lie far to the right, and close together.",
)
assert (
    full["mean"]["ignoring", 20] > auc["mean"].max() + 0.1 and full.gain[LEARNED, 20] < auc.gain[LEARNED, 20]
)
book.say(f"""
Twenty patients with all their tests give an AUC of **{full["mean"]["ignoring", 20]:.3f}**, far above anything that four
attributes reached. The survey then adds {full.gain[LEARNED, 20]:+.3f}, and at 80 rows {full.gain[LEARNED, 80]:+.3f}. A
survey can sharpen only the tables that it has. If your best attributes are ones that only you measure, expect little.
""")

# %% [markdown]
# ## When you have the survey's rows
#
# Surveys seek out extra people from small groups, and give each row a **weight**: the number of people it stands for.
# Our copy of NHANES has no weights, so its tables describe the sample and not the country. An extract from 2009–2010
# does have them. `lb.Survey` takes the rows, and counts every table for which they have the columns. This extract
# records high cholesterol, so let us predict that for the Cleveland patients, from their age, sex and chest pain.

# %%
extract = lb.load("nhanes_weighted").rename(columns={"age_band": "age"})
X, y = heart[["age", "sex", "chest_pain"]], (heart.cholesterol > 240).map({True: "yes", False: "no"})

weighted = lb.Survey(extract, weights="survey_weight", source="NHANES 2009–2010")
with_weights = lb.BayesNetClassifier(public=weighted, target="high_cholesterol").fit(X, y)
with_weights.report()

# %% tags=["hide-input"]
# Figure: what the weights change
known = extract.dropna(subset="high_cholesterol")
ages = {
    name: lb.CPT.from_data(known, "age", weights=weights).to_frame().iloc[0]
    for name, weights in (("the sample", None), ("weighted", "survey_weight"))
}
fig, ax = book.figure(size=(6, 2.9))
injection.grouped_bars(ax, pd.DataFrame(ages), legend="upper left", fmt="{:.0%}")
ax.set(xlabel="age", ylabel="share of people", ylim=(0, 0.48))
book.show(
    fig,
    caption="The survey took more than its share of the young and the old. The weights undo that.",
    alt="Bars for four age bands. Weighting lowers the first and the last, and raises the two between.",
)
assert (ages["weighted"] < ages["the sample"]).tolist() == [True, False, False, True]
used = with_weights.report().used
assert used.n.max() < len(known) and used.trust["high_cholesterol"] == 0
book.say(f"""
The weights add up to {known.survey_weight.sum() / 1e6:.0f} million people, but only {len(known):,} were measured.
When a few heavy rows do most of the talking, a sample is worth even less than its size (exercise 4), and the report puts this one at {used.n["age"]:,.0f} rows. That is the most
that a table could be trusted. The survey had no `chest_pain`, so that table stayed ours, and its class table was
turned away.

A survey too large for memory can be read in chunks: see `docs/published-tables.md`.
""")

# %% [markdown]
# ## Summary
#
# - Line up the columns by what was measured, when, and on whom. A shared name proves nothing.
# - Agencies print P(class | attribute). Bayes' rule turns it round with your own shares of the attribute, which takes
#   the survey's vote and leaves its outline.
# - In two real studies the survey helped most at 20 rows. The intervals were wide, and the help all but vanished beside
#   attributes that only the study had.
# - Replacing gained most when rows were fewest, and on average did harm later at the clinic. Learned trust gave up some
#   of the gain to avoid most of the harm.
# - Never replace a clinic's class table by the public's. AUC will not show the damage, and log loss will.
#
# [Chapter 18](18-your-own-data.ipynb) takes a file of your own, with or without a published table, from reading it to
# predicting with it.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. Two decimals are enough, unless more are asked for.

# %% tags=["hide-cell"]
# The checks (run this cell; opening it gives the answers away)
exercise_1 = book.Exercise(
    0.09 / 0.16,
    slips=[
        (0.3, "That is P(cough | smoker), the table as published."),
        (0.09, "That is P(cough and smoker). Divide by the share of all who cough."),
        (0.75, "That takes smokers and others to be equally common."),
    ],
)
exercise_2 = book.Exercise(
    roc_auc_score([1, 1, 0, 0, 0], [0.9, 0.4, 0.6, 0.4, 0.1]),
    slips=[(4 / 6, "A tie counts half."), (5 / 6, "A tie counts only half.")],
)
exercise_3 = book.Exercise(
    0.8 * 0.05 / (0.8 * 0.05 + 0.2 * 0.95),
    slips=[(0.08, "Scale the odds, not the probability.")],
)
exercise_4 = book.Exercise(
    lambda w: w.sum() ** 2 / (w**2).sum(),
    slips=[(lambda w: w.sum(), "That is the population that the rows stand for.")],
    cases=[(np.array([5.0, 5, 5, 5]),), (np.array([1.0, 1, 1, 9]),)],
)
three = trial(clinic.drop(columns="cholesterol"), {"replacing": (surveyed[:3], "replace")}, [20])
exercise_5 = book.Exercise(three.AUC.mean(), tolerance=0.002)
exercise_6 = book.Exercise(
    "AUC", slips=[("log loss", "Halving a risk changes the probability given to what happened.")]
)

# %% [markdown]
# **1. By hand.** An invented report says that 30% of smokers have a cough, and 10% of other people. Of your patients,
# 30% smoke. What is P(smoker | cough)?
#
# <details><summary>Hint</summary>
#
# Draw the square. There are two shaded areas.
#
# </details>

# %%
exercise_1.check(...)

# %% tags=["hide-cell"]
# Solution 1
assert exercise_1.accepts(0.3 * 0.3 / (0.3 * 0.3 + 0.1 * 0.7))

# %% [markdown]
# **2. By hand.** Two ill patients are given risks of 0.9 and 0.4. Three well ones are given 0.6, 0.4 and 0.1. What is
# the AUC?
#
# <details><summary>Hint</summary>
#
# There are six pairs of an ill patient and a well one.
#
# </details>

# %%
exercise_2.check(...)

# %% tags=["hide-cell"]
# Solution 2
# 0.9 beats all three. 0.4 loses one, ties one and wins one.
assert exercise_2.accepts((3 + 0 + 0.5 + 1) / 6)

# %% [markdown]
# **3. By hand.** Half of a clinic's patients are ill, and its classifier gives one of them a risk of 0.8. Somebody
# replaces the class table by a survey's, in which 5% are ill. What risk is that patient given now?
#
# <details><summary>Hint</summary>
#
# The odds are the prior odds times the votes. The votes have not changed.
#
# </details>

# %%
exercise_3.check(...)

# %% tags=["hide-cell"]
# Solution 3
odds = (0.8 / 0.2) / (0.5 / 0.5) * (0.05 / 0.95)
assert exercise_3.accepts(odds / (1 + odds))

# %% [markdown]
# **4. In code.** Rows with weights $w$ are worth $(\sum w)^2 / \sum w^2$ equal rows, which is called their effective
# size. Write it. What are four rows worth if one of them has nine times the weight of each other?
#
# <details><summary>Hint</summary>
#
# Equal weights must give the number of rows, however large they are.
#
# </details>


# %%
def effective_size(w):
    return ...


exercise_4.check(effective_size)


# %% tags=["hide-cell"]
# Solution 4
def solution(w):
    return w.sum() ** 2 / (w @ w)


assert exercise_4.accepts(solution)
assert solution(np.array([1, 1, 1, 9])) < 2  # the heavy row all but speaks alone

# %% [markdown]
# **5. In code.** Drop `cholesterol` from the clinic's rows and from the survey's tables. What mean AUC does replacing
# reach with 20 rows? Give three decimals. Would it be fair to report that as this chapter's result?
#
# <details><summary>Hint</summary>
#
# Call `trial` with one policy. The table of cholesterol is the last in `surveyed`.
#
# </details>

# %%
exercise_5.check(...)

# %% tags=["hide-cell"]
# Solution 5
dropped = trial(clinic.drop(columns="cholesterol"), {"replacing": (surveyed[:3], "replace")}, [20]).AUC.mean()
assert exercise_5.accepts(dropped) and dropped > auc["mean"]["replacing", 20]
# It is higher, but not fair. We chose to drop that table after seeing all the patients, the test rows among them.

# %% [markdown]
# **6. To think about.** A fault in a program halves every patient's risk. Which score stays exactly as it was, `"AUC"`
# or `"log loss"`? Would a doctor who treats everyone above 50% notice the fault?
#
# <details><summary>Hint</summary>
#
# Which of the two looks only at who is ranked above whom?
#
# </details>

# %%
exercise_6.check(...)

# %% tags=["hide-cell"]
# Solution 6
# The order is unchanged, and so is the AUC. But no risk is now above 50%, so nobody is treated.
before, after = scores(ill, given["ignoring"]), scores(ill, given["ignoring"] / 2)
[unchanged] = [name for name in before if np.isclose(before[name], after[name])]
assert exercise_6.accepts(unchanged)

# %% [markdown]
# ## References
#
# - Centers for Disease Control and Prevention, *National Diabetes Statistics Report*: the tables by age and sex. Its
#   figures are given here as quoted, and have not been checked against the report; look up the current edition before
#   you rely on them. The [2017
#   edition](https://fdocuments.in/document/national-diabetes-statistics-report-diabetes-statistics-report-2017-estimates.html)
#   names NHANES among its sources.
# - F. Seifi, C. Drummond, N. Japkowicz and S. Matwin, ["Improving Bayesian Learning Using Public
#   Knowledge"](http://www.archive.org/stream/ImprovingBayesianLearningUsingPublicKnowledge/paper_djvu.txt), the longer
#   version of a paper in *Advances in Artificial Intelligence*, LNCS 6085, 348–351, 2010: its section 4 calls a trial
#   with a real survey the ideal test.
# - Data: NHANES and NHEFS, from the National Center for Health Statistics; the Cleveland patients, from A. Janosi, W.
#   Steinbrunn, M. Pfisterer and R. Detrano. `data/README.md` has the full credits.
