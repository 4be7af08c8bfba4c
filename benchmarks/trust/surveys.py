"""Ways to spoil a survey. Each takes its codes, in which -1 is a gap and the class is the last column."""

import numpy as np


def recoded(codes, sizes, new_states, columns):
    spoiled = codes.copy()
    for v in columns:
        spoiled[:, v] = np.append(new_states(sizes[v]), -1)[codes[:, v]]
    return spoiled


def reclassed(codes, classes):
    return np.column_stack([codes[:, :-1], classes])


def design_surveys(codes, sizes, random):
    """Surveys that were scored while the rule was being chosen."""
    n, attributes, classes = len(codes), range(len(sizes) - 1), codes[:, -1]
    column = codes[:, random.choice(attributes)]
    yield "faithful", codes
    yield "selected on a column", codes[column >= np.median(column.clip(0)) + random.random(n) - 0.1]
    yield "one class rare", codes[(classes != classes[0]) | (random.random(n) < 0.1)]
    redrawn = np.where(random.random(n) < 0.3, random.integers(sizes[-1], size=n), classes)
    yield "30% of classes redrawn", reclassed(codes, redrawn)
    yield "classes at random", reclassed(codes, random.permutation(classes))
    yield "classes rotated", reclassed(codes, (classes + 1) % sizes[-1])
    noisy = codes.copy()
    noisy[:, :-1:2] = random.permuted(codes[:, :-1:2], axis=0)
    yield "every other column noise", noisy
    for name, new_states in {
        "states shuffled": random.permutation,
        "states one too high": lambda size: np.minimum(np.arange(size) + 1, size - 1),
        "scales reversed": lambda size: np.arange(size)[::-1],
    }.items():
        yield name, recoded(codes, sizes, new_states, attributes)
    groups = np.unique(codes[:, random.choice(attributes, 2, replace=False)], axis=0, return_inverse=True)[1]
    misfiled = (random.random(groups.max() + 1) < 0.35)[groups.ravel()]
    yield "35% of groups misfiled", reclassed(codes, (classes + misfiled) % sizes[-1])


def held_out_surveys(codes, sizes, random):
    """Surveys for a finished rule only."""
    n, m, classes, answers = len(codes), len(sizes) - 1, codes[:, -1], codes[:, :-1]
    tops, column = np.array(sizes[:-1]) - 1, answers[:, random.integers(m)]
    yield "faithful", codes
    unlike = (answers != answers[0]).sum(axis=1)
    yield "one neighbourhood", codes[np.argsort(unlike, kind="stable")[: n // 3]]
    missed = (classes == classes[0]) & (column > np.median(column)) & (random.random(n) < 0.8)
    yield "selected within a class", codes[~missed]
    slips = random.choice([-1, 0, 1], (n, m), p=[0.25, 0.5, 0.25])
    yield (
        "answers smudged",
        np.column_stack([np.where(answers < 0, -1, (answers + slips).clip(0, tops)), classes]),
    )
    merged = np.where(classes == classes[0], (classes + (random.random(n) < 0.5)) % sizes[-1], classes)
    yield "half a class misfiled", reclassed(codes, merged)
    ranked = np.empty_like(classes)
    ranked[np.argsort(column + random.random(n))] = np.sort(classes)
    yield "class read off a column", reclassed(codes, ranked)
    shifted = np.minimum(np.roll(answers, 1, axis=1), tops)
    yield "headings one column out", np.column_stack([shifted, classes])
    invented = (random.random((n, m)) ** random.uniform(0.3, 3, (sizes[-1], m))[classes] * (tops + 1)).astype(
        int
    )
    yield "every table invented", np.column_stack([invented, classes])
