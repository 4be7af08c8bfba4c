"""The plots of chapter 16: drifting surveys, and the evidence for trusting them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from lazybook.bayes.evidence import STRENGTHS
from lazybook.book.plots import marked_lines
from lazybook.book.style import BLUE, GREY, INK, ORANGE, marker, tint


def lines(ax: Axes, values: pd.DataFrame, xlabel: str, ylabel: str, legend: Any = "best") -> None:
    """A line with markers for each column."""
    marked_lines(ax, values, size=4)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    if legend:
        ax.legend(loc=legend)


def by_drift(axes: np.ndarray, curves: Mapping[str, pd.DataFrame]) -> None:
    """A panel for each kind of drift, with a line for each policy."""
    for ax, (kind, curve) in zip(axes, curves.items(), strict=True):
        lines(ax, curve, "amount of drift", "mean accuracy (%)", "lower left")
        ax.set_title(kind)
        ax.label_outer()


def by_strength(ax: Axes, curves: Mapping[str, np.ndarray], ylabel: str, legend: Any = "best") -> None:
    """Curves over the strengths 0, 1, 2, 4 and so on, evenly spaced."""
    lines(ax, pd.DataFrame(curves), "imagined rows per line, s", ylabel, legend)
    ticks = range(0, len(STRENGTHS), 3)
    ax.set_xticks(ticks, [f"{STRENGTHS[tick]:,.0f}" for tick in ticks])


def outline_and_vote(axes: np.ndarray, tables: Mapping[str, pd.DataFrame]) -> None:
    """Tables with a row per state and two classes: their mean over the classes, and their ratio."""
    first = next(iter(tables.values()))
    outlines = pd.DataFrame({name: table.mean(axis=1) for name, table in tables.items()})
    votes = pd.DataFrame({name: table.iloc[:, 1] / table.iloc[:, 0] for name, table in tables.items()})
    lines(axes[0], outlines, str(first.index.name), "share, averaged over the classes", None)
    lines(
        axes[1], votes, str(first.index.name), f"likelihood ratio, {first.columns[1]} to {first.columns[0]}"
    )
    axes[0].set(title="Outline", ylim=(0, None))
    axes[1].set(title="Vote", yscale="log")
    axes[1].set_yticks([1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8], ["1/8", "1/4", "1/2", "1", "2", "4", "8"])
    axes[1].yaxis.set_minor_locator(NullLocator())
    axes[1].axhline(1, color=GREY, linewidth=0.8, linestyle="-")


def against_ignoring(ax: Axes, accuracy: pd.DataFrame) -> None:
    """Each repeat's gain over ignoring the survey, for the other two policies."""
    gains = accuracy.drop(columns="ignoring").sub(accuracy["ignoring"], axis=0)
    spread = np.linspace(-0.2, 0.2, len(gains))
    for position, (name, column) in enumerate(gains.items()):
        ax.scatter(
            position + spread, column, s=18, color=f"C{position + 1}", marker=marker(position + 1), label=name
        )
    ax.axhline(0, color=INK, linewidth=0.8, linestyle="-")
    ax.set_xticks(range(gains.shape[1]), list(gains))
    ax.update_datalim([(0, -10), (0, 10)])
    ax.autoscale_view()
    ax.set(xlim=(-0.6, 1.6), xlabel="policy", ylabel="gain over ignoring (points)")


def prices(ax: Axes, frontier: np.ndarray, marks: Mapping[str, tuple[float, float]], wished: float) -> None:
    """The least that a rule can lose in two worlds, some rules by name, and the box that none reaches."""
    ax.plot(*frontier.T, color=GREY, linestyle="-", label="yes from some k upwards")
    owed = frontier.sum(axis=1).min()
    ax.axline((owed, 0), slope=-1, color=INK, linestyle=":", label=f"the two add up to {owed:.1f}")
    ax.fill_between([0, wished], 0, wished, color=tint(0), label=f"within {wished:g} of both")
    for position, (name, mark) in zip((0, 2), marks.items(), strict=True):
        ax.scatter(*mark, s=60, color=f"C{position}", marker=marker(position), label=name, zorder=3)
    ax.set(xlim=(0, 2), ylim=(-0.4, 4), xlabel="points behind replacing, if the survey is right")
    ax.set_ylabel("points behind ignoring, if it is swapped")
    ax.legend(loc="upper right")


def ladder(ax: Axes, groups: Mapping[str, Mapping[str, float]]) -> None:
    """A labelled bar for each method, in groups that share a colour and a hatching."""
    for (name, group), fill, hatch in zip(
        groups.items(), (GREY, BLUE, ORANGE), ("", "", "////"), strict=True
    ):
        look: dict[str, Any] = {
            "color": fill,
            "hatch": hatch,
            "edgecolor": "white",
            "linewidth": 0,
            "label": name,
        }
        ax.bar_label(ax.barh(list(group), list(group.values()), **look), fmt="%.1f", padding=3)
    ax.invert_yaxis()
    ax.set(xlim=(50, 102), xlabel="mean accuracy (%); a coin gets 50", ylabel="method")
    ax.legend(loc="upper right")
