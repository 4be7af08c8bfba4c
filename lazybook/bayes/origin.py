"""The record that each table carries of its source."""

from dataclasses import dataclass, replace

from lazybook.bayes.display import figure


@dataclass(frozen=True)
class Origin:
    """Where a table's figures came from.

    Attributes
    ----------
    kind : "given", "counted", "published", or, in a classifier, "replaced" or "blended" with a public table
    source : the survey or publication
    n : how many rows it rests on; for an injected table, the survey's
    smoothing : what was added to every count; under learned trust, to those of the most trusted line
    trust : the most imagined rows in one parent combination, for a blended table
    note : what was done to the published figures, such as reversing them
    """

    kind: str = "given"
    source: str | None = None
    n: float | None = None
    smoothing: float = 0
    trust: float | None = None
    note: str = ""

    @property
    def injected(self) -> bool:
        return self.kind == "replaced" or bool(self.trust)

    def noting(self, *notes: str) -> "Origin":
        return replace(self, note="; ".join(filter(None, [self.note, *notes])))

    def __str__(self) -> str:
        source = self.source or "a public table"
        words = {
            "counted": "counted" + (f" from {self.source}" if self.source else ""),
            "published": "published" + (f" by {self.source}" if self.source else ""),
            "replaced": f"replaced from {source}",
            "blended": f"blended with {source}, trust {figure(self.trust or 0)}",
        }.get(self.kind, self.kind)
        words += "" if self.n is None else f", n = {self.n:,.0f}"
        words += f", smoothing {figure(self.smoothing)}" if self.smoothing else ""
        return words + (f" ({self.note})" if self.note else "")
