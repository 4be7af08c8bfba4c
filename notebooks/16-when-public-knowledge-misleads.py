# %% [markdown]
# # 16. When public knowledge misleads
#
# So far the survey has been a perfect witness: it was drawn from the very population that we were tested on. No real
# survey is like that. It asked other people, in another year, and its *yes* may not be your *yes*. Nothing in a printed
# table warns you. You have a hundred rows of your own, too few to count the table well. **Are they enough to tell
# whether somebody else's table is any good?**
#
# They usually are. This chapter takes up what the paper left as future work. By the end you will be able to
#
# - tell population drift from concept drift, and say what each does to an injected table;
# - blend a public table with your own, and let your rows decide how far to trust it, and see why that is never quite
#   free;
# - turn down the vote of a table, and say when that helps;
# - use a survey to afford a much richer network, and be honest about who did the work.
#
# You need [chapter 14](14-cpt-injection-letter.ipynb) for injection and the protocol. One section borrows the invented
# patients of [chapter 15](15-cpt-injection-heart.ipynb), but you can follow it without that chapter. The task is again
# to tell A–M from N–Z, with chapter 14's network. From now on our own counts are smoothed, so that a survey gets no
# credit for merely filling zeros.

# %%
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import gammaln, softmax
from scipy.stats import binom

import lazybook as lb
from lazybook import book
from lazybook.bayes.counting import count
from lazybook.bayes.evidence import STRENGTHS
from lazybook.book import injection, misleading
from lazybook.experiments.protocol import deal

letters = lb.load("letter")
X = letters.drop(columns="lettr").astype(pd.CategoricalDtype(range(16)))
y = pd.Series(np.where(letters.lettr <= "M", "A-M", "N-Z"), name="half", dtype="category")
rows = X.assign(half=y)
three = ["y-bar", "xy2br", "xegvy"]
edges = [("half", "y-bar"), ("half", "xy2br"), ("half", "xegvy"), ("xegvy", "xy2br")]

survey, test, train = (rows.iloc[part] for part in deal(len(rows), repeat=0))

# %% [markdown]
# ## Two ways to be wrong
#
# In **population drift** the survey asked the wrong crowd. Every row in it is true, but some kinds of row are too rare:
# think of a telephone poll that misses the young. In **concept drift** the class itself means something else, as when
# the threshold for a diagnosis has moved. The same patient would get another label.
#
# Here is one of each. The first survey has lost every second letter of the alphabet. In the second, somebody has mixed
# up the two class headings, which is concept drift at its worst.

# %%
surveys = {
    "faithful": survey,
    "other letters": survey[letters.lettr[survey.index].isin(list("ACEGIKMOQSUWY"))],
    "swapped": survey.assign(half=np.where(survey.half == "A-M", "N-Z", "A-M")),
}


def counts_of(sample, name="y-bar"):
    """A line for each class, and a column for each state."""
    return pd.crosstab(sample.half, sample[name], dropna=False)


# %% tags=["hide-input"]
# Figure: one table from three surveys
shares = {name: counts_of(each).T / counts_of(each).sum(axis=1) for name, each in surveys.items()}
fig, axes = book.figure(1, 3, size=(9, 3), sharey=True)
for ax, (name, table) in zip(axes, shares.items(), strict=True):
    injection.grouped_bars(ax, table, legend="upper left" if name == "faithful" else None)
    ax.set(title=name.capitalize(), xlabel="y-bar", ylabel="P(y-bar | half)", xticks=range(0, 16, 3))
    ax.label_outer()
book.show(
    fig,
    caption="All three tables are smooth and rest on thousands of rows. You could not pick the right one by looking.",
    alt="Three bar charts of y-bar for the two halves of the alphabet, all peaked near 7. In the last, the two "
    "classes have changed places.",
)

# %% [markdown]
# To study drift we want a dial, from 0 (faithful) to 1. The protocol has two. Both change only the survey, and both act
# on whole letters. Which letters suffer is drawn afresh in each repeat.
#
# | Drift | At a setting of 0.25 | At 1 |
# |---|---|---|
# | `lb.PopulationDrift` | for 13 of the letters, the survey misses a quarter of the rows | those letters are gone |
# | `lb.ConceptDrift` | about a quarter of the letters are filed under the wrong half | every table is swapped |
#
# We compare three **policies**, or ways to treat the survey. *Ignoring* it is the baseline. *Replacing* is the paper's
# method, here applied to all our tables, the class's own among them. The third, *learned trust*, is what this chapter
# builds; we run it now and look at it later.

# %%
drifts = {"Population drift": lb.PopulationDrift, "Concept drift": lb.ConceptDrift}


def policies(structure, X, y, **settings):
    """Accuracy in per cent: a row for each repeat and a column for each policy."""
    models = {trust: lb.BayesNetClassifier(structure, trust=trust) for trust in ("replace", "auto")}
    results = lb.run_protocol(models, X, y, **settings)
    scores = 100 * results.pivot(index="repeat", columns=["model", "injected"], values="accuracy")
    chosen = scores[[("auto", "none"), ("replace", "all"), ("auto", "all")]]
    return chosen.set_axis(["ignoring", "replacing", "learned trust"], axis=1)


@cache
def drifted(kind, amount, train_size=100):
    return policies(edges, X[three], y, drift=drifts[kind](amount, letters.lettr), train_size=train_size)


dial = np.linspace(0, 1, 9)
curves = {kind: pd.DataFrame([drifted(kind, each).mean() for each in dial], dial) for kind in drifts}

# %% tags=["hide-input"]
# Figure: replacing, as the survey drifts
population, concept = curves.values()
fig, axes = book.figure(1, 2, size=(9, 3.4), sharey=True)
misleading.by_drift(axes, {kind: curve.iloc[:, :2] for kind, curve in curves.items()})
book.show(
    fig,
    caption="Population drift wears most of the gain away. Concept drift turns it into a disaster.",
    alt="Two panels, each with a level line for ignoring. On the left, replacing sinks towards that line. On the "
    "right it crosses it early and falls to below 30%.",
)
harmed = (drifted("Population drift", 1).diff(axis=1).replacing < 0).sum()
assert harmed > 0 and population.replacing[1] > population.ignoring[1]
assert concept.replacing[0.125] > concept.ignoring[0] > concept.replacing[0.375]
book.say(f"""
A faithful survey takes us from {concept.ignoring[0]:.1f}% to {concept.replacing[0]:.1f}%. With half the letters missing
it still helps on average ({population.replacing[1]:.1f}%), though it does harm in {harmed} of the 20 repeats. Concept
drift is far worse. With about a quarter of the letters misfiled the gain has gone, and with all of them we score
**{concept.replacing[1]:.1f}%**. The hundred rows that could have warned us were thrown away unread.
""")

# %% [markdown]
# ## Imagined rows
#
# We need something between believing and ignoring. Pretend that the survey has sent us $s$ extra rows for each line of
# the table, shared out exactly as it says, and count them with our own. As in chapter 12, $n_u$ of our rows have the
# parents' states $u$, and $n_{ux}$ of those have the state $x$, out of $r$ possible states. Then
#
# $$\hat P(x \mid u) = \frac{n_{ux} + 1 + s\,P_\text{survey}(x \mid u)}{n_u + r + s}$$
#
# The 1 and the $r$ are the smoothing, and the terms with $s$ are the **imagined rows**. We call the result a **blend**.
# The **strength** $s$ is our trust, measured in rows. At $s = 0$ we ignore the survey, and as $s$ grows we come to
# replace our table.
#
# In chapter 14's invented clinic, 2 of our 4 flu patients coughed and the survey said 90%. With $s = 10$ it sends nine
# patients who cough and one who does not: $(2 + 1 + 9) / (4 + 2 + 10) = 0.75$. A number for `trust` does just this.

# %%
clinic = pd.DataFrame(
    {"flu": ["yes"] * 4 + ["no"] * 6, "cough": ["yes", "yes", "no", "no"] + ["yes", "no"] * 3}
)
cough = lb.CPT.from_table({"flu": ["yes", "no"], "percent": [90, 10]}, "cough", ["flu"], state="yes")

blended = lb.BayesNetClassifier(public=[cough], trust=10).fit(clinic[["cough"]], clinic.flu)
assert np.isclose(blended.network_["cough"].to_frame().loc["yes", "yes"], 0.75)
blended.explain({"cough": "yes"})

# %% [markdown]
# Which strength is best? Try them all, on a good survey, a middling one and a bad one.

# %% tags=["hide-input"]
# Figure: accuracy against a fixed strength
fixed = {str(s): lb.BayesNetClassifier(edges, trust=s) for s in STRENGTHS}
by_strength = {}
for name, amount in {"faithful": 0, "a quarter misfiled": 0.25, "swapped": 1}.items():
    results = lb.run_protocol(fixed, X[three], y, drift=lb.ConceptDrift(amount, letters.lettr))
    by_strength[name] = (
        100 * results.query("injected == 'all'").groupby("model", sort=False).accuracy.mean().to_numpy()
    )
fig, ax = book.figure(size=(7, 3.5))
misleading.by_strength(ax, by_strength, "mean accuracy (%)", "lower left")
good, middling, bad = (STRENGTHS[curve.argmax()] for curve in by_strength.values())
assert good > 100 > middling > bad == 0
book.show(
    fig,
    caption=f"The best strengths are {good:,.0f}, {middling:.0f} and {bad:.0f}. No one number suits every survey.",
    alt="Three curves start together at strength 0. The faithful survey's rises and levels off, the middling one's has "
    "a low hump, and the swapped one's falls steeply.",
)

# %% [markdown]
# ## Let the rows judge
#
# We drew that figure with 2,000 test rows, which in real life we would not have. But we can ask another question of our
# own hundred: **which strength would have predicted them best?**
#
# Take the rows one at a time. Before looking at each, give its probability by the formula above, counting only the rows
# seen so far. Multiply these together. The product is called the **evidence** for $s$, or its *marginal likelihood*.
# (This is a second use of the word. In chapter 12, evidence meant the values that we knew.) No row is ever used to
# predict itself, so nothing has to be held out, and the order turns out not to matter.
#
# ### By hand
#
# Start again with no rows, and a survey which says that 90% of flu patients cough. With $s = 10$, the counts for
# *cough* and *none* begin at 1 + 9 and 1 + 1, so the first patient has a 10/12 chance of coughing. If she does, the
# counts become 11 and 2, and the next has 11/13. With $s = 0$ they begin at 1 and 1. Here are two ways in which three
# patients might turn out.

# %% tags=["hide-input"]
# Text: the evidence, worked
agree = [1 / 2 * 2 / 3 * 3 / 4, 10 / 12 * 11 / 13 * 12 / 14]
differ = [1 / 2 * 2 / 3 * 3 / 4, 2 / 12 * 3 / 13 * 4 / 14]
book.say(f"""
| What we see | Evidence for s = 0 | Evidence for s = 10 |
|---|---|---|
| cough, cough, cough | 1/2 × 2/3 × 3/4 = {agree[0]:.3f} | 10/12 × 11/13 × 12/14 = **{agree[1]:.3f}** |
| none, none, none | 1/2 × 2/3 × 3/4 = **{differ[0]:.3f}** | 2/12 × 3/13 × 4/14 = {differ[1]:.3f} |

Three coughs favour trusting the survey, by {agree[1] / agree[0]:.1f} to 1. Three patients without a cough favour ignoring it, by
{differ[0] / differ[1]:.0f} to 1. A bold claim gains a little each time it is right, and loses a lot when it is wrong.
That is why a few rows can check a table that they could never have counted.
""")

# %% [markdown]
# A run such as $10 \times 11 \times 12$ is a ratio of factorials, $12!/9!$. Imagined rows need not be whole numbers, so
# we use SciPy's `gammaln`: `gammaln(x + 1)` is the logarithm of $x!$, and works for fractions too. A whole table then
# takes four lines. (Statisticians know our imagined rows as a *Dirichlet prior*.)
#
# We add one rule. A line never gets more imagined rows than the survey had real ones: a poll of fifty people is not
# worth a thousand, however well it agrees with us.


# %%
def log_evidence(ours, shares, surveyed, s):
    start = 1 + np.minimum(s, surveyed) * shares
    above = gammaln(start + ours) - gammaln(start)
    below = gammaln((start + ours).sum(axis=-1)) - gammaln(start.sum(axis=-1))
    return above.sum() - below.sum()


assert np.isclose(
    np.exp(log_evidence(np.array([3, 0]), np.array([0.9, 0.1]), np.inf, 10)), 10 / 12 * 11 / 13 * 12 / 14
)

# %% tags=["hide-input"]
# Figure: the evidence for each strength
ours = counts_of(train).to_numpy()


def evidence_curve(table):
    """The log evidence for each strength, less that for ignoring the survey."""
    logs = np.array([log_evidence(ours, table.to_numpy().T, 5000, s) for s in STRENGTHS])
    return logs - logs[0]


evidence = {name: evidence_curve(shares[name]) for name in ("faithful", "swapped")}
fig, ax = book.figure(size=(7, 3.5))
misleading.by_strength(ax, evidence, "log evidence, above that for s = 0", "lower left")
book.show(
    fig,
    caption="Our 100 rows judge two tables of y-bar. They like the faithful one. But the swapped one has a hump.",
    alt="Two curves start at 0. The faithful table's climbs and stays high. The swapped table's climbs a little, and "
    "then dives below 0.",
)
fooled = STRENGTHS[evidence["swapped"].argmax()]
assert fooled >= 8 and evidence["faithful"][-1] > evidence["swapped"].max() > 0
book.say(f"""
The obvious rule is to take the top of each curve, and it is dangerous. It would give the swapped table
**{fooled:.0f} imagined rows** in each class, beside about {len(train) // 2} real ones, and every one would push the wrong way. How can a table that is exactly wrong be better than nothing?
""")

# %% [markdown]
# ## Outline and vote
#
# Because it is not exactly wrong. A table says two things. Its **outline** is each state's share, averaged over the
# classes. Its **vote** is how the classes differ: the likelihood ratio of each state, which is its share in one class
# over its share in the other. Only the vote classifies.

# %% tags=["hide-input"]
# Figure: the same outline, and opposite votes
fig, axes = book.figure(1, 2, size=(9, 3.3))
misleading.outline_and_vote(axes, {name: shares[name].loc[3:12].rename(index=int) for name in evidence})
assert np.allclose(shares["faithful"].mean(axis=1), shares["swapped"].mean(axis=1))
book.show(
    fig,
    caption="The commoner states of y-bar. Swapping the classes leaves the outline perfect, and turns the vote upside "
    "down.",
    alt="On the left two peaked curves lie exactly on top of each other. On the right two curves are mirror images "
    "about a ratio of 1.",
)

# %% [markdown]
# The swapped table knows that `y-bar` is usually near 7, and the evidence rewards it for that. So give it a tougher
# rival. Its **blind copy** gives every class the outline, and so has no vote at all. The better a table predicts our
# rows, compared with its own blind copy, the more trust it earns.

# %% tags=["hide-input"]
# Figure: each table against its blind copy
blind = evidence_curve(shares["faithful"].apply(lambda column: shares["faithful"].mean(axis=1)))
fig, ax = book.figure(size=(7, 3.5))
misleading.by_strength(
    ax, evidence | {"the blind copy of either": blind}, "log evidence, above that for s = 0", "lower left"
)
assert evidence["faithful"].max() > blind.max() > evidence["swapped"].max() + 3
book.show(
    fig,
    caption="The faithful table beats its blind copy. The swapped one would do better to say nothing about the class.",
    alt="The same two curves, with a third that runs between them, well above the swapped table's hump.",
)

# %% [markdown]
# ### A wrong outline with a useful vote
#
# The opposite mistake is possible too. Here is a real pair: the ages of heart patients at a clinic in Cleveland, and
# those in NHANES, a survey of American adults. *Ill* means a narrowed artery in the first and a past heart attack in
# the second. [Chapter 17](17-a-real-survey.ipynb) asks whether those are close enough.

# %% tags=["hide-input"]
# Figure: different outlines, and similar votes
heart, nhanes = lb.load("heart"), lb.load("nhanes").rename(columns={"heart_attack": "disease"})
ages = {}
for name, people in {"clinic": heart, "survey": nhanes}.items():
    band = pd.cut(people.age, [0, 44, 54, 64, 120], labels=["to 44", "45–54", "55–64", "65+"])
    ages[name] = (
        pd.crosstab(band, people.disease, normalize="columns")
        .set_axis(["well", "ill"], axis=1)
        .rename(index=str)
    )
fig, axes = book.figure(1, 2, size=(9, 3.3))
misleading.outline_and_vote(axes, ages)
assert all(
    table.ill.iloc[0] < table.well.iloc[0] and (table.ill > table.well).iloc[2:].all()
    for table in ages.values()
)
book.show(
    fig,
    caption="The outlines have little in common. The votes agree that the young are safer, if not on how much.",
    alt="On the left the clinic's ages peak at 55 to 64, and the survey's at 65 and over. On the right both ratios "
    "start below 1 and end above it, the survey's more steeply.",
)

# %% [markdown]
# The evidence would throw this table out for its outline, and a useful vote would go with it. So before judging a table
# we **recentre** it: we move its outline towards ours. Each state's column is multiplied by one number, the same for
# every class, and then each line is made to add up to 1 again. Here is an invented table, moved towards a clinic whose
# patients are older.
#
# | | The survey: young, old | *Old* multiplied by 4 | Each line divided by its total |
# |---|---|---|---|
# | well | 0.8, 0.2 | 0.8, 0.8 | 0.5, 0.5 |
# | ill | 0.5, 0.5 | 0.5, 2.0 | 0.2, 0.8 |
#
# Before, the odds of being old were 1/4 among the well and 1 among the ill. Afterwards they are 1 and 4. Everybody is
# older, and both likelihood ratios have shrunk by the same factor, but the ill still have four times the odds. That
# **odds ratio** is the heart of the vote, and recentring never changes it.
#
# A state's multiplier is its share in the outline that we want, over its share in the survey's. And the outline that we
# want is a blend of ours and the survey's, with a strength that the evidence chooses.
#
# ## A proposal for each table
#
# The curves of evidence have flat tops, and with few rows the highest point is largely luck. So we do not pick a
# winner, but average. Putting the pieces together gives each table a **proposed strength**.
#
# 1. **Recentre** the table.
# 2. **Find the evidence** for 16 strengths: 0, 1, 2, 4 and so on up to 16,384. Do the same for the blind copy. That
#    makes 32 candidates.
# 3. **Give each candidate a chance**, by Bayes' rule: in proportion to its chance beforehand times its evidence.
#    `softmax` does this from the logarithms: it exponentiates them and divides by the total. Most published votes are
#    worth something, so the table's 16 candidates start with 86% between them, and the blind copy's with 14%. We shall
#    see where that figure comes from.
# 4. **Average the strengths** by those chances, counting every strength of the blind copy as 0. The average is of
#    $\ln(1 + s)$, or the largest strengths would swamp the rest. Even chances of 0 and 99 then give 9, not 50.


# %%
def propose(ours, theirs):
    """For counts of shape (classes, states): the strength, the recentred shares and the survey's rows."""
    theirs = theirs + 1e-12  # a trace of every state, to divide by
    surveyed = theirs.sum(axis=1, keepdims=True)
    shares, sizes = theirs / surveyed, np.log1p(STRENGTHS)

    def fits(counts, table, most):
        return [log_evidence(counts, table, most, s) for s in STRENGTHS]

    # Step 1. The outline that we want is our counts, plus imagined and smoothing rows shared out as the survey's.
    outline = np.average(shares, axis=0, weights=ours.sum(axis=1) + 1)  # for our mix of classes
    s_outline = np.expm1(softmax(fits(ours.sum(axis=0), outline, surveyed.sum())) @ sizes)
    wanted = ours.sum(axis=0) + (s_outline + len(outline)) * outline
    shares = shares * wanted / outline
    shares /= shares.sum(axis=1, keepdims=True)

    # Steps 2 to 4. chances[0] is for the table, and chances[1] for its blind copy.
    both = [fits(ours, shares, surveyed), fits(ours, shares.mean(axis=0), surveyed)]
    chances = softmax(np.log([[0.86], [0.14]]) + both)
    return round(np.expm1(chances[0] @ sizes)), shares, surveyed


ours = counts_of(train).to_numpy()
proposals = {name: propose(ours, counts_of(each).to_numpy()) for name, each in surveys.items()}
for name, (s, _, _) in proposals.items():
    assert s == 0 if name == "swapped" else s > 1000
    print(f"{name}: {s:,} imagined rows per line")

# %% [markdown]
# The swapped table gets nothing. The survey of other letters passes, since our rows can find no fault with its `y-bar`.
#
# With several tables, the package also lets them **share a reputation**. If nine tables from a survey fit well, the
# tenth probably does too, even if our rows say little about it. So it supposes that one of the 32 candidates suits the
# whole survey. All the tables that you pass count as one survey, whatever their sources.
#
# Nine times in ten a table follows its survey, which is 90% likely to have useful votes. The tenth time it is an
# exception, and as likely to be blind as not. That makes our 86%: 0.9 × 0.9 + 0.1 × 0.5. (The class's own table is an
# exception half the time, since a study often picks out the ill on purpose.)
#
# ## A dress rehearsal
#
# The evidence asks how well a table predicts our rows' *attributes*, one table at a time. But we want to predict their
# *class*, from all the tables at once. A survey that misfiles a few kinds of letter is a little wrong in every table.
# No one table gives it away, yet with all 16 measurements, small errors that push the same way add up to a large one.
#
# So before we accept the proposals, we try the whole classifier on our own rows. A row must not vouch for itself, so we
# take it out of the counts first, as in [chapter 4](04-choosing-k.ipynb)'s leave-one-out. Try it on a patient in our
# invented clinic who has flu and coughs. Without her there are three with flu, of whom one coughs, and six without, of
# whom three do.

# %% tags=["hide-input"]
# Text: one row of the rehearsal, worked
lines, given = [], {}
for s in (0, 10):
    flu, other = 4 * (2 + 0.9 * s) / (5 + s), 7 * (4 + 0.1 * s) / (8 + s)
    given[s] = flu / (flu + other)
    without_her = lb.BayesNetClassifier(public=[cough], trust=s).fit(clinic[["cough"]][1:], clinic.flu[1:])
    assert np.isclose(given[s], without_her.predict_proba(clinic[["cough"]][:1])[0, 1])
    lines.append(
        f"| {s} | (3 + 1) × (1 + 1 + {0.9 * s:.0f})/(3 + 2 + {s}) = {flu:.2f} "
        f"| (6 + 1) × (3 + 1 + {0.1 * s:.0f})/(6 + 2 + {s}) = {other:.2f} | {given[s]:.2f} |"
    )
book.say(f"""
| s | Flu: class count × P(cough) | No flu: the same | Her chance of flu |
|---|---|---|---|
{lines[0]}
{lines[1]}

She does have flu, so she favours the survey, by {given[10]:.2f} to {given[0]:.2f}. Do this for every row and add up the
logarithms, and you have the **rehearsal score** of that classifier.
""")

# %% [markdown]
# We rehearse seven classifiers. Each raises every table's proposed $1 + s$ to the same **power**, from 0 to 1.5. A
# power of 0 ignores the survey and 1 accepts the proposals; at 1/2, a proposal of 99 rows becomes 9. Once more we
# average, and do not pick: each power counts by the `softmax` of its score. Two details make it work.
#
# - **Volume.** Naive Bayes is too sure of itself, so any blend that muffled it would score well without getting one
#   more row right. So we multiply a classifier's log probabilities by each of eight *volumes*, from 2 down to 1/16,
#   rescale the probabilities to add up to 1, and keep its best score. No volume changes which class wins.
# - **Flukes.** We allow that one row in a hundred has an arbitrary class, so that a single odd row cannot decide.
#
# There is one last change, to the blend itself. The 1 in each cell stood in for knowledge that we lacked. If a trusted
# survey says that something never happens, that 1 only blurs it. So under learned trust **the smoothing gives way**,
# and shrinks to $4 / (4 + s)$, though never below 0.01. A number for `trust`, as in the working above, keeps the 1.

# %%
powers, volumes = np.linspace(0, 1.5, 7), np.geomspace(2, 1 / 16, 8)


def blend(ours, proposal, power):
    """A table's cells, before they are divided by their totals."""
    s, shares, surveyed = proposal
    imagined = np.minimum((1 + s) ** power - 1, surveyed)
    return ours + np.maximum(4 / (4 + imagined), 0.01) + imagined * shares


def rehearse(tables, states, classes):
    """The score of naive Bayes on our own rows. `states` has a line for each table."""
    own = np.eye(2)[classes]  # what each row added to each class's counts
    logs = np.log(own.sum(axis=0) + 1 - own)
    for table, state in zip(tables, states, strict=True):
        logs += np.log((table.T[state] - own) / (table.sum(axis=1) - own))
    right = np.array([softmax(volume * logs, axis=1)[own == 1] for volume in volumes])
    return np.log(0.99 * right + 0.01 / 2).sum(axis=1).max()


states, classes = [train["y-bar"].cat.codes], train.half.cat.codes
for name, proposal in proposals.items():
    power = softmax([rehearse([blend(ours, proposal, each)], states, classes) for each in powers]) @ powers
    s = round((1 + proposal[0]) ** power - 1)
    print(f"{name}: a power of {power:.2f} turns {proposal[0]:,} into {s:,}")

    public = [lb.CPT.from_data(surveys[name], "y-bar", ["half"])]
    model = lb.BayesNetClassifier(public=public).fit(train[["y-bar"]], train.half)
    cells = blend(ours, (s, *proposal[1:]), 1)
    assert np.allclose(model.network_["y-bar"].values, cells / cells.sum(axis=1, keepdims=True))

# %% [markdown]
# For one table, that is the whole of **learned trust**, and the `assert` checks it against the package's default,
# `trust="auto"`. (Any power of 1 + 0 is 1, so for the swapped table all seven tie, and 0.75 is just their mean.)
#
# One table gives the rehearsal little to do. So here are our functions on all 16 measurements, with a survey in which
# three letters in eight are misfiled. Beside the score is the thing that it is trying to guess.

# %% tags=["hide-input"]
# Figure: the rehearsal against the test
codes = rows.apply(lambda column: column.cat.codes).to_numpy().astype(int)
rehearsed, tested, proposed, taken = {}, {}, {}, {}
for name, amount in {"faithful": 0, "3 letters in 8 misfiled": 0.375}.items():
    scores, right, strengths = [], [], []
    for repeat in range(20):
        dealt, random = deal(len(rows), repeat), np.random.default_rng([0, repeat, 1])
        theirs, held_out, own = (codes[part] for part in dealt)
        _, theirs[:, -1] = lb.ConceptDrift(amount, letters.lettr).apply(dealt.survey, codes[:, -1], random)
        counted = [[count(each, [16] * 16 + [2], (16, v)) for each in (own, theirs)] for v in range(16)]
        offered = [(pair[0], propose(*pair)) for pair in counted]
        strengths += [proposal[0] for _, proposal in offered]
        for power in powers:
            tables = [blend(*each, power) for each in offered]
            scores.append(rehearse(tables, own.T[:-1], own[:, -1]))
            logs = [np.log(table.T / table.sum(axis=1))[held_out[:, v]] for v, table in enumerate(tables)]
            guesses = (sum(logs) + np.log(np.bincount(own[:, -1]) + 1)).argmax(axis=1)
            right.append(100 * np.mean(guesses == held_out[:, -1]))
    rehearsed[name], tested[name] = (np.reshape(each, (20, -1)).mean(axis=0) for each in (scores, right))
    proposed[name], taken[name] = np.median(strengths), softmax(np.reshape(scores, (20, -1)), axis=1) @ powers
rehearsed, tested = pd.DataFrame(rehearsed, powers), pd.DataFrame(tested, powers)
fig, axes = book.figure(1, 2, size=(9, 3.4))
misleading.lines(axes[0], rehearsed - rehearsed.iloc[0], "power", "score, above that for ignoring", None)
misleading.lines(axes[1], tested, "power", "accuracy (%)", "center right")
for ax, title in zip(axes, ["Rehearsal, on our 100 rows", "Test, on 2,000 others"], strict=True):
    ax.set(title=title, xticks=powers)
book.show(
    fig,
    caption="Naive Bayes, averaged over 20 deals. The rehearsal never sees a test row, yet its curves have much the same shapes.",
    alt="Two panels of the same shape. In both, the faithful survey's curve climbs and levels off at a power of 1. The "
    "misfiled survey's has a low hump before 1, and then falls.",
)
misfiled = tested.columns[1]
assert 0 < rehearsed[misfiled].idxmax() < 1 and 0 < tested[misfiled].idxmax() < 1
assert taken[misfiled].mean() < 1 < taken["faithful"].mean() and (taken[misfiled] > 1).any()
assert tested.faithful[1] > tested.faithful.max() - 0.5
book.say(f"""
With the faithful survey the proposals, at a power of 1, are about right. With the misfiled one they are too generous: a typical
table is offered {proposed[misfiled]:,.0f} rows per line. Accepting them scores {tested[misfiled][1]:.1f}%, where a power of
{tested[misfiled].idxmax():g} scores {tested[misfiled].max():.1f}%. Our hundred rows usually sense this: on average they choose a power of {taken[misfiled].mean():.2f},
though in {(taken[misfiled] > 1).sum()} of the 20 deals they go above 1.

Why not skip the evidence, then, and only rehearse? Because a hundred class labels hold far less news than sixteen hundred
measurements. They can set one power for the whole survey, but not a strength for each of its tables.
""")

# %% [markdown]
# ### The report
#
# Can a plainly bad table hide behind the reputation of good ones? Let us slip one in, and ask the classifier what it
# did with each table.

# %%
public = [
    lb.CPT.from_data(surveys["swapped"], "y-bar", ["half"], source="swapped"),
    lb.CPT.from_data(survey, "xy2br", ["half", "xegvy"], source="faithful"),
    lb.CPT.from_data(survey, "xegvy", ["half"], source="faithful"),
]
careful = lb.BayesNetClassifier(edges, public=public).fit(train[three], train.half)
careful.report()

# %% tags=["hide-input"]
# Text: one bad table among good ones
scores = []
for repeat in range(20):
    theirs, held_out, own = (rows[[*three, "half"]].iloc[part] for part in deal(len(rows), repeat))
    swapped = theirs.assign(half=theirs.half.cat.rename_categories(["N-Z", "A-M"]))
    tables = [lb.CPT.from_data(swapped if t is public[0] else theirs, t.child, t.parents) for t in public]
    models = (lb.BayesNetClassifier(edges, public=tables, trust=trust) for trust in (0, "replace", "auto"))
    scores.append([100 * m.fit(own[three], own.half).score(held_out[three], held_out.half) for m in models])
ignoring, replacing, learning = np.mean(scores, axis=0)
used = careful.report().used
given = used.trust
assert list(used.index[used.recentred > 1.5 * used["by chance"]]) == ["y-bar"]
assert given["y-bar"] < 10 and given.drop("y-bar").min() > 1000 and learning > ignoring > replacing
book.say(f"""
Read *trust* first. It adds up the imagined rows of all a table's lines, and cannot exceed *n*, the size of the survey. The bad
table is shut out, and the good ones are welcomed.

Then compare *distance* with *by chance*. A small sample never matches even a perfect table, so a distance is a complaint only
when it is well above what chance would give. That is so for `y-bar` alone, and recentring does not help it, as its fault is in
its vote.

Over 20 deals, ignoring these tables scores {ignoring:.1f}% and
replacing {replacing:.1f}%. Learned trust scores **{learning:.1f}%**, better than either, since it need not treat them all
alike.
""")

# %% [markdown]
# ## The dials again
#
# Here is the experiment with which we began, now with its third policy.

# %% tags=["hide-input"]
# Figure: three policies, as the survey drifts
fig, axes = book.figure(1, 2, size=(9, 3.4), sharey=True)
misleading.by_drift(axes, curves)
book.show(
    fig,
    caption="Learned trust follows whichever of the other two policies is better.",
    alt="The two panels again, with a third line. It runs with replacing while that is above ignoring, and with "
    "ignoring afterwards.",
)
everywhere = pd.concat(curves)
premium, worst = (
    concept.replacing[0] - concept["learned trust"][0],
    (everywhere.ignoring - everywhere["learned trust"]).max(),
)
assert 0 < premium < 0.5 and 0 < worst < 1
book.say(f"""
Think of it as insurance. When the survey is faithful, the premium is {premium:.1f} points. When every table is swapped, we
score {concept["learned trust"][1]:.1f}% in place of {concept.replacing[1]:.1f}%. At the worst setting of either dial, we
are {worst:.1f} points below ignoring the survey: the cover is good, but it is not a guarantee.
""")

# %% [markdown]
# ## Explore: turn up the drift
#
# Those were averages. Here you can see every repeat, as its gain over ignoring the survey.


# %% tags=["hide-input"]
# Explorer: drift against three policies
def draw(ax, kind, amount, train_size):
    accuracy = drifted(kind, round(amount, 3), train_size)
    misleading.against_ignoring(ax, accuracy)
    below = accuracy.lt(accuracy.ignoring - 1, axis=0).sum()
    return book.table(
        pd.DataFrame({"accuracy (%)": accuracy.mean(), "repeats that lose over a point": below}), 1
    )


# What the suggestions below promise.
half_right, shut_out, rich = (drifted("Concept drift", *each) for each in ((0.25,), (0.5,), (0, 1000)))
assert (half_right["learned trust"] < half_right.ignoring - 1).any()
assert half_right["learned trust"].mean() > half_right.ignoring.mean()
assert (shut_out["learned trust"] - shut_out.ignoring).abs().median() < 1
assert rich.replacing.mean() - rich.ignoring.mean() < (concept.replacing[0] - concept.ignoring[0]) / 2

book.Explorer(
    draw,
    {
        "kind": book.Choice(list(drifts), value="Concept drift", label="drift"),
        "amount": book.Slider(0, 1, value=0.25, step=0.125),
        "train_size": book.Choice([10, 30, 100, 300, 1000], value=100, label="our rows"),
    },
    caption="Each marker is one repeat. Below the line, the survey did harm.",
    alt="Two clouds of twenty markers around a line at zero. That for replacing lies a little lower, and both "
    "have markers on either side.",
    size=(4.8, 4),
)

# %% [markdown]
# Things to try:
#
# 1. Turn concept drift up to 0.5. Most markers for learned trust settle near the line: the survey is being ignored.
# 2. Go back to 0.25. A survey that is partly right helps on average, but single repeats can still lose.
# 3. Set the drift to 0 and give yourself 1,000 rows. There is less to gain, as you no longer need the help.
#
# ## On other data
#
# Is this something about letters? Here are four other data sets, with naive Bayes, under a faithful survey and under
# one in which every row is filed under a wrong class. They are handwritten digits, soybean diseases, games of noughts
# and crosses, and votes in the US Congress.

# %%
targets = {"optdigits": "digit", "soybean": "disease", "tic_tac_toe": "x_wins", "votes": "party"}
trials = {}
for name, target in targets.items():
    others = lb.load(name)
    labels, tested = others.pop(target), min(len(others) // 4, 500)
    sizes = {"test_size": tested, "survey_size": len(others) - tested - 100}
    for kind, amount in {"faithful": 0, "all wrong": 1}.items():
        trials[name, kind] = policies("naive", others, labels, drift=lb.ConceptDrift(amount), **sizes).mean()
trials = pd.DataFrame(trials).T.rename_axis(["data", "survey"])
book.table(trials, digits=1)

# %% tags=["hide-input"]
# Text: the other data read
faithful, wrong = (trials.xs(kind, level="survey") for kind in ("faithful", "all wrong"))
lag, loss = faithful.replacing - faithful["learned trust"], wrong.ignoring - wrong["learned trust"]
assert loss.max() < 0.5 and (lag[["optdigits", "soybean"]] < -1).all()
book.say(f"""
With every table wrong, learned trust loses at most {loss.max():.1f} points. With a faithful survey it trails replacing by
at most {lag.max():.1f} (on `{lag.idxmax()}`). On the digits and the soybeans it is well ahead, as a blended table
rules nothing out, while one zero in a replaced table vetoes a class.

Nor is this a fair test. The rule's constants were chosen by trial, on some fifty tasks with these among them, and a method
always looks good on the data that it was designed on. So twelve more data sets and seven new kinds of drift were set aside
beforehand, and guided none of those choices. With a hundred rows it kept within half a point of replacing on every
faithful survey, and of ignoring in all the cases but one. The manual's page on trust, `docs/trust.md`, has the figures.
""")

# %% [markdown]
# ## Where it fails
#
# Our own rows are the judge, so the verdict can be no better than they are. Let us take most of them away.

# %% tags=["hide-input"]
# Figure: the price of insurance, against the size of our study
few = [5, 10, 30, 100, 300]
gaps = {}
for size in few:
    right, swapped = (drifted("Concept drift", amount, size).mean() for amount in (0, 1))
    gaps[size] = {
        "behind replacing, when the survey is faithful": right.replacing - right["learned trust"],
        "behind ignoring, when it is swapped": swapped.ignoring - swapped["learned trust"],
    }
gaps = pd.DataFrame(gaps).T
fig, ax = book.figure(size=(7, 3.3))
injection.curves(ax, gaps, "points lost by learned trust")
injection.level(ax, 0, "")
book.show(
    fig,
    caption="Learned trust against the policy that you would choose if you knew the truth.",
    alt="At five rows the curve for a swapped survey starts above ten points, and the other near two. Both are "
    "near zero from thirty rows on.",
)
assert gaps.iloc[0, 1] > 10 > gaps.iloc[0, 0] > 1 and gaps.iloc[1, 1] < 1 < gaps.iloc[1, 0]
assert (gaps.loc[30:] < 0.5).all(axis=None)
book.say(f"""
Five rows cannot reliably tell a good survey from a bad one. The rule then leans towards believing, and pays {gaps.iloc[0, 0]:.1f} points if
the survey was good but **{gaps.iloc[0, 1]:.1f}** if it was swapped. Ten rows are nearly enough to turn the swapped survey away, though not
to take full advantage of the good one. From thirty on, both prices are under half a point on these letters. Some other tasks charge more.

If you *know* that a survey describes your people, say so with a number for `trust`, such as the survey's size. And if it is your own rows that are mislabelled or oddly chosen, the rule will side with them against
a perfectly good survey. It measures agreement with you, which is not the same as truth.
""")

# %% [markdown]
# ### No rule is free
#
# Could a cleverer rule always keep within half a point of replacing when the survey is right, and within half a point
# of ignoring when it is wrong? No, and the smallest possible task shows why.
#
# Take away all the attributes, so that the only choice is which class to give everybody. The survey says that 55% are
# *yes*. In one world it is right, and in another its headings are swapped, and 45% are. In either world the wrong
# choice costs 10 points: 45% right in place of 55%. The survey reads the same in both, so only our 100 rows can tell
# them apart. If $k$ of those are yeses, a rule is just a list of the $k$ for which we say yes. (Tossing coins cannot
# help, as it only averages such lists.)
#
# Add up a rule's losses in the two worlds. Each $k$ adds 10 points, times its probability in the world where our answer
# is wrong. That is least if we always side with the world in which $k$ is likelier, which means going with our own
# majority. So the smallest total is that of *ignoring the survey*. In this task, **whatever a rule gains over ignoring
# when the survey is right, it loses at least as much when the survey is swapped.**

# %% tags=["hide-input"]
# Figure: what any rule must pay
yeses = np.arange(101)
if_right, if_swapped = binom.pmf(yeses, 100, 0.55), binom.pmf(yeses, 100, 0.45)
majority = (1 + np.sign(yeses - 50)) / 2  # a tie is settled by a coin


def price(says_yes):
    """Points behind replacing if the survey is right, and behind ignoring if it is swapped."""
    return 10 * if_right @ (1 - says_yes), 10 * if_swapped @ (says_yes - majority)


poll, nothing = lb.CPT.from_table({"no": 45, "yes": 55}, "class"), pd.DataFrame({"constant": ["x"] * 100})
studies = (pd.Categorical(["yes"] * k + ["no"] * (100 - k), ["no", "yes"]) for k in yeses)
answers = [
    lb.BayesNetClassifier(public=[poll]).fit(nothing, each).predict(nothing[:1])[0] for each in studies
]
marks = {"ignoring": price(majority), "learned trust": price(1 * (np.array(answers) == "yes"))}
frontier = np.array([price(1 * (yeses >= least)) for least in range(30, 54)])
fig, ax = book.figure(size=(7, 3.8))
misleading.prices(ax, frontier, marks, wished=0.5)
book.show(
    fig,
    caption="Exact figures for 100 rows. No rule can lie below the dotted line. The curve joins the rules that say "
    "yes from some k upwards; replacing is far off its top.",
    alt="A curve falls from the top left to the bottom right, above a straight dotted line. A small box at the origin lies below both. "
    "Ignoring and learned trust are marked on the curve.",
)
owed = sum(marks["ignoring"])
assert owed > 1 and frontier.sum(axis=1).min() > owed - 1e-9 and sum(marks["learned trust"]) > owed - 1e-9
book.say(f"""
Our majority is wrong {owed / 10:.0%} of the time in either world, if a coin settles a tie. So ignoring loses {owed:.1f} + {owed:.1f} points, and
any rule's two losses, A and B, add up to at least {2 * owed:.1f}. Replacing loses nothing when the survey is right, so there the rule trails
it by A. When the survey is swapped, it trails ignoring by B − {owed:.1f}. Those two add up to {owed:.1f} or more, and so **cannot both be under
half a point**. Learned trust says yes from k = {answers.index("yes")}, and trails by {marks["learned trust"][0]:.1f} and {marks["learned trust"][1]:.1f}.

This bites when the truth is so near the borderline that our rows cannot tell the two worlds apart. On the letters they
could, which is why the insurance was cheap.
""")

# %% [markdown]
# ## Turning down a table's vote
#
# Trust decides what goes *into* a table. The paper proposes a second control, over how loudly the table speaks. Two of
# its tables disappointed. One was `xegvy`. The other, in chapter 15's network for heart attacks, was the table of sleep
# disturbance, from which one parent, stress, had been left out on purpose. Perhaps such tables should count for less.
# Raise each factor to a power, its **attribute weight** $w_a$:
#
# $$P(c \mid x) \propto P(c) \prod_a P\big(x_a \mid \mathrm{pa}(a)\big)^{w_a}$$
#
# A weight of 1 is a full vote and 0 is none. At 1/2, a likelihood ratio of 9 counts as 3. The paper likens this to TAN,
# AODE and lazy Bayesian rules ([chapter 13](13-lazy-bayesian-rules.ipynb)), which also soften a false claim of
# independence. But those add parents, while a weight leaves the arrows alone. It does not say how to find the weights,
# so we try two ways.
#
# - **By information.** Weigh each table by the mutual information between its attribute and the class, given its other
#   parents. The most informative gets 1.
# - **By likelihood.** Choose the weights, between 0 and 1, that give our own rows' classes the highest probability.
#   That probability is called the *conditional likelihood*. Each row is first taken out of the counts, or a table could
#   do well just by remembering it. The weights are also pulled gently towards 1, so that a few rows cannot move them
#   far.
#
# Besides accuracy we shall want a score for the probabilities themselves. The **log loss** is the mean of $-\ln p$,
# where $p$ is the probability given to the true class. Lower is better. Saying "50%" every time scores 0.69, and a
# confident mistake costs far more.
#
# First, how much is there to win? Inject every table, and turn the suspect's weight by hand.

# %%
truth, sleep = lb.heart_attack_network(), "sleep disturbance"
patients = truth.sample(20_000, random_state=0)
attack = patients.pop("heart attack")
cut = [edge for edge in truth.graph.edges if edge != ("stress", sleep)]
tasks = {"xegvy": (edges, X[three], y), sleep: (cut, patients, attack), "all 16": ("naive", X, y)}


def log_loss(classes, chances):
    return -np.log(chances[np.arange(len(classes)), classes]).mean()


def weighted(task, choices, inject=None):
    """Mean accuracy in per cent, and mean log loss, for each choice of attribute weights."""
    structure, X, y = tasks[task]
    models = {name: lb.BayesNetClassifier(structure, attribute_weights=w) for name, w in choices.items()}
    results = lb.run_protocol(models, X, y, inject, scores={"log loss": log_loss})
    return results.groupby(["injected", "model"], sort=False)[["accuracy", "log loss"]].mean() * [100, 1]


# %% tags=["hide-input"]
# Figure: one weight, turned by hand
turned = {
    name: weighted(name, {w: {name: w} for w in np.arange(6) / 4}).loc["all"] for name in ("xegvy", sleep)
}
fig, axes = book.figure(1, 2, size=(9, 3.2))
for ax, (name, result) in zip(axes, turned.items(), strict=True):
    misleading.lines(ax, result[["accuracy"]], f"weight of {name}", "mean accuracy (%)", None)
    injection.level(ax, result.accuracy[1], "")
    ax.set_ylim(result.accuracy[1] - 1.2, result.accuracy[1] + 0.8)
book.show(
    fig,
    caption="The dotted line is the accuracy with a full vote, and each axis spans just two points. xegvy is a "
    "little too loud, and sleep disturbance is about right.",
    alt="Two gentle humps. That for xegvy peaks below a weight of 1, and that for sleep disturbance close to 1.",
)
room = {name: result.accuracy.max() - result.accuracy[1] for name, result in turned.items()}
assert turned["xegvy"].accuracy.idxmax() < 1 and room[sleep] < 0.1 < room["xegvy"] < 1
book.say(f"""
Very little. Even with the test rows to guide us, the best weight gains {room["xegvy"]:.1f} points for `xegvy` and
{room[sleep]:.1f} for sleep disturbance. Bad sleep is a strong clue in a calm patient and a weak one in a stressed
patient. A table that cannot ask about stress is too quiet for the first and too loud for the second. One weight cannot mend both.

Now let the two methods choose all the weights. We add a third task, naive Bayes on all 16 measurements.
""")

# %%
methods = {"full votes": None, "by information": "information", "by likelihood": "likelihood"}
titles = ["Letter, three tables", "heart attack, arrow missing", "Letter, naive Bayes on all 16"]
compared = {title: weighted(task, methods) for title, task in zip(titles, tasks, strict=True)}
compared = pd.concat({title: each.unstack("injected", sort=False) for title, each in compared.items()})
compared.columns = [
    f"{score}, {'alone' if which == 'none' else 'with the survey'}" for score, which in compared
]
book.table(
    compared.rename_axis(["task", "weights"]), digits=3, formats=dict.fromkeys(compared.columns[:2], ".1f")
)

# %% tags=["hide-input"]
# Text: the weights read
change = compared - compared.xs("full votes", level=1).reindex(compared.index, level=0)
accuracy, alone = change["accuracy, with the survey"], compared["log loss, alone"][titles[2]]
assert accuracy.max() < 1 and accuracy[titles[1]].max() == 0 and accuracy[titles[2], "by information"] < -3
assert (
    alone["by likelihood"] < 0.85 * alone["full votes"]
    and change.loc[(titles[2], "by likelihood")].iloc[3] < 0
)
book.say(f"""
**The paper's hope is not borne out.** No weighting adds as much as a point of accuracy to the survey's tables, and on the
heart attacks both do harm. Weighing by information can be costly: it loses about {-accuracy[titles[2], "by information"]:.0f}
points on the 16 measurements. A weak attribute already has a weak vote, as its ratios are near 1, so turning it down punishes it
twice.

What weights do cure is *over-confidence*. The 16 measurements repeat each other, and naive Bayes counts the same news
many times. With our rows alone, weighing by likelihood cuts its log loss from {alone["full votes"]:.2f} to
{alone["by likelihood"]:.2f}. Use weights when you need believable probabilities from a network with arrows missing. They are off
by default.
""")

# %% [markdown]
# ## A richer network
#
# The better cure for missing arrows is to put them in. In a **k-dependence** network, from
# [chapter 12](12-bayesian-networks.ipynb), each attribute has the class and up to $k$ other attributes as parents. With
# $k = 2$ a table relates three measurements within each class, and has $2 \times 16^3 = 8{,}192$ cells. A hundred rows
# cannot begin to fill it. A survey can.
#
# We use all 16 measurements, and the survey's rows choose the arrows, as a publisher chooses which tables to print. For
# scale, we also run 1-NN, from [chapter 2](02-nearest-neighbours.ipynb), which copies the class of the most similar
# stored row.

# %%
networks = {
    "naive Bayes": {"structure": "naive"},
    **{f"k-dependence, k = {k}": {"structure": "kdb", "k": k} for k in (1, 2)},
}
results = lb.run_protocol({name: lb.BayesNetClassifier(**each) for name, each in networks.items()}, X, y)
richer = 100 * results.groupby(["injected", "model"], sort=False).accuracy.mean()

numbers, nearest = letters.drop(columns="lettr"), []
for repeat in range(20):
    theirs, held_out, own = deal(len(rows), repeat)
    models = (lb.KNNClassifier(k=1).fit(numbers.iloc[part], y[part]) for part in (own, theirs))
    nearest.append([100 * model.score(numbers.iloc[held_out], y[held_out]) for model in models])
on_ours, on_theirs = np.mean(nearest, axis=0)

# %% tags=["hide-input"]
# Figure: what each kind of knowledge buys
fig, ax = book.figure(size=(8.5, 4.2))
misleading.ladder(
    ax,
    {
        "our 100 rows": {f"{name}, alone": value for name, value in richer["none"].items()}
        | {"1-NN on our rows": on_ours},
        "and the survey's tables": {"chapter 14's network": concept["learned trust"][0], **richer["all"]},
        "the survey's raw rows": {"1-NN on the survey's rows": on_theirs},
    },
)
book.show(
    fig,
    caption="More arrows do nothing for a hundred rows, and a great deal for a survey.",
    alt="Nine bars. The networks alone are all in the sixties, below the nearest neighbour. With the survey's tables "
    "they climb to the high eighties. The nearest neighbour on the survey's rows is longest.",
)
best = "k-dependence, k = 2"
assert (
    richer["all", best] >= 88
    and richer["none"].max() < on_ours < richer["all"].min()
    and on_theirs > richer.max()
)
book.say(f"""
With $k = 2$ we reach **{richer["all", best]:.1f}%**, where the paper's best was 72.9%. But alone, that
network scores {richer["none", best]:.1f}%, well below the {on_ours:.1f}% of the nearest neighbour on the same hundred rows.
**The survey does the work**, and our rows do little more than vouch for it.

Nor is this the best use of ten thousand rows. Given the rows themselves, the nearest neighbour scores {on_theirs:.1f}%. If you
can get the rows, get them. A lazy learner needs the cases, and a printed table does not give you those. Injection is for when
tables are all there is, and few publishers print tables as large as these.
""")

# %% [markdown]
# ## Summary
#
# - A survey can be of the wrong **population** or the wrong **concept**. Replacing believes it either way.
# - Blend instead, counting the survey as $s$ **imagined rows**, and never as more than it had.
# - The **evidence** lets a few rows check a table that they could not count. Judge the table's **vote**, not its
#   **outline**; average over the strengths; let tables share a reputation.
# - Then **rehearse** the whole classifier, leaving each row out, and turn all the strengths down or up.
# - This **learned trust** is the default. With a hundred rows it costs little, but a handful cannot judge a survey.
#   No rule can make it free on every task.
# - **Attribute weights** temper over-confidence. They did not rescue the paper's two disappointing tables.
# - The largest gain comes from a richer network than your own rows could fill.
#
# Every drift here was of our own making. [Chapter 17](17-a-real-survey.ipynb) tries a real survey on real studies.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. Two decimals are enough, unless more are asked for.

# %% tags=["hide-cell"]
# The checks (run this cell; opening it gives the answers away)
exercise_1 = book.Exercise(
    lb.BayesNetClassifier(public=[cough], trust=20)
    .fit(clinic[["cough"]], clinic.flu)
    .network_["cough"]
    .to_frame()
    .loc["no", "yes"],
    slips=[
        (5 / 26, "You left out the smoothing: 1 above, and 2 below."),
        (6 / 27, "There are two states, so the smoothing adds 2 below."),
    ],
)
one_each = [np.exp(log_evidence(np.array([1, 1]), np.array([0.9, 0.1]), np.inf, s)) for s in (0, 10)]
exercise_2 = book.Exercise(
    one_each[1] / one_each[0],
    slips=[
        (one_each[0] / one_each[1], "That is the ratio the other way up."),
        (10 / 12 * 2 / 12 * 4, "After the first patient there is one more row: the totals become 13 and 3."),
    ],
)
exercise_3 = book.Exercise(
    0.6,
    slips=[(0.9, "That gives both tests a full vote."), (9 / 13, "A weight is a power, not a multiplier.")],
)
exercise_4 = book.Exercise(
    lambda table: np.tile(table.mean(axis=0), (len(table), 1)),
    slips=[
        (
            lambda table: np.full(table.shape, 1 / table.shape[1]),
            "That loses the outline as well as the vote.",
        )
    ],
    cases=[
        (np.array([[0.7, 0.2, 0.1], [0.3, 0.6, 0.1]]),),
        (np.array([[0.9, 0.1], [0.8, 0.2], [0.4, 0.6]]),),
    ],
)
small = policies(edges, X[three], y, survey_size=50).mean()
exercise_5 = book.Exercise(small.drop("ignoring").to_dict())
exercise_6 = book.Exercise(
    "half",
    slips=[
        (name, "That table is counted within each class, so their sizes do not matter to it.")
        for name in three
    ],
)
exercise_7 = book.Exercise(
    63, slips=[(0.75 * 255, "A power is not a multiplier."), (64, "That is 1 + s. Take the 1 off again.")]
)

# %% [markdown]
# **1. By hand.** Three of the clinic's six patients without flu cough. The survey says 10%. With $s = 20$ and the usual
# smoothing, what is P(cough | no flu)?
#
# <details><summary>Hint</summary>
#
# How many of the twenty imagined patients cough?
#
# </details>

# %%
exercise_1.check(...)

# %% tags=["hide-cell"]
# Solution 1
assert exercise_1.accepts((3 + 1 + 20 * 0.1) / (6 + 2 + 20))

# %% [markdown]
# **2. By hand.** Of two flu patients, one coughs and one does not. The survey says 90%. Divide the evidence for
# $s = 10$ by the evidence for $s = 0$. Does the order of the patients matter?
#
# <details><summary>Hint</summary>
#
# With $s = 10$ the counts start at 10 and 2. With $s = 0$ they start at 1 and 1.
#
# </details>

# %%
exercise_2.check(...)

# %% tags=["hide-cell"]
# Solution 2
# The other order has the same numbers above and below, so it gives the same product.
assert exercise_2.accepts((10 / 12 * 2 / 13) / (1 / 2 * 1 / 3))

# %% [markdown]
# **3. By hand.** The odds of a disease are 1 to 4. A positive test has a likelihood ratio of 6. By mistake the result
# is entered twice, as two attributes. Each is given a weight of 1/2. What probability of disease comes out?
#
# <details><summary>Hint</summary>
#
# Multiply the odds by $6^{1/2}$ for each attribute, and turn the odds into a probability.
#
# </details>

# %%
exercise_3.check(...)

# %% tags=["hide-cell"]
# Solution 3
# Two half votes make one: exactly the right answer. With full votes it would have been 0.9.
odds = 1 / 4 * 6**0.5 * 6**0.5
assert exercise_3.accepts(odds / (1 + odds))

# %% [markdown]
# **4. In code.** Write a function that gives the blind copy of a table. The table has a line for each class, and so
# must the copy.
#
# <details><summary>Hint</summary>
#
# Average the lines, and repeat the result.
#
# </details>


# %%
def blind_copy(table):
    return ...


exercise_4.check(blind_copy)


# %% tags=["hide-cell"]
# Solution 4
def solution(table):
    return np.broadcast_to(table.mean(axis=0), table.shape)


assert exercise_4.accepts(solution)

# %% [markdown]
# **5. In code.** Chapter 14 found that a small survey is worse than none. Take a faithful survey of only 50 rows, and
# find the mean accuracy in per cent of replacing and of learned trust. Does either beat ignoring it?
#
# <details><summary>Hint</summary>
#
# `policies` passes `survey_size` on to the protocol.
#
# </details>

# %%
exercise_5.check({"replacing": ..., "learned trust": ...})

# %% tags=["hide-cell"]
# Solution 5
means = policies(edges, X[three], y, survey_size=50).mean()
assert exercise_5.accepts({"replacing": means["replacing"], "learned trust": means["learned trust"]})
# Replacing swaps a hundred rows for fifty. Blending adds them up.
assert means["learned trust"] > means["ignoring"] > means["replacing"]

# %% [markdown]
# **6. To think about.** A survey misses nine in ten of the A–M rows, at random, and none of the others. Apart from a
# little more noise, only one table of our network goes wrong. Name its variable.
#
# <details><summary>Hint</summary>
#
# Which tables are conditional on the class?
#
# </details>

# %%
exercise_6.check(...)

# %% tags=["hide-cell"]
# Solution 6
# The class's own table. This is the usual trouble between a clinic and a national survey.
assert exercise_6.accepts("half")
replaced = lb.BayesNetClassifier(edges, trust="replace")
results = lb.run_protocol(
    replaced, X[three], y, {"others": three, "class": "half"}, drift=lb.PopulationDrift(0.9)
)
assert lb.summarise(results).gain["others"] > 0 > lb.summarise(results).gain["class"]

# %% [markdown]
# **7. By hand.** The evidence proposes 255 imagined rows per line. The rehearsal gives the powers 0.5 and 1 equal
# scores, and all the others far worse ones. How many rows does the table get?
#
# <details><summary>Hint</summary>
#
# Average the powers first. The fourth root of 256 is 4.
#
# </details>

# %%
exercise_7.check(...)

# %% tags=["hide-cell"]
# Solution 7
assert exercise_7.accepts((1 + 255) ** np.mean([0.5, 1]) - 1)

# %% [markdown]
# ## References
#
# - B. Holzhauer and S. Weber, ["Robust borrowing in the meta-analytic combined
#   approach"](https://opensource.nibr.com/bamdd/src/02n_robust_mac.html): clinical trials face the same question when
#   they borrow from earlier trials.
# - F. Seifi, C. Drummond, N. Japkowicz and S. Matwin, ["Improving Bayesian Learning Using Public
#   Knowledge"](http://www.archive.org/stream/ImprovingBayesianLearningUsingPublicKnowledge/paper_djvu.txt), the longer
#   version of a paper in *Advances in Artificial Intelligence*, LNCS 6085, 348–351, 2010: its section 5 proposes
#   attribute weights and the two drifts as future work.
# - N. A. Zaidi, J. Cerquides, M. J. Carman and G. I. Webb, "Alleviating Naive Bayes Attribute Independence Assumption
#   by Attribute Weighting", *Journal of Machine Learning Research* 14, 1947–1988, 2013: weights by conditional
#   likelihood, and the argument that their job is to make up for missing arrows, not to favour strong attributes.
# - Data: the letters are David Slate's; chapter 17 credits NHANES and the Cleveland patients, and `data/README.md` the
#   four other sets. The flu clinic and the heart-attack patients are invented.
