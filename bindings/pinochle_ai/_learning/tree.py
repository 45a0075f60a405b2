"""A search's tree as arrays, a data frame and a picture."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from pinochle_ai._common.extras import require
from pinochle_ai._engine import Action

if TYPE_CHECKING:
    import pandas

# How many children a picture shows at each depth.
_SHOWN = (5, 3, 2, 1)


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A copy of a search's tree, as arrays by node, breadth first. A notebook draws its main branches.

    Attributes:
        parent: The node above. The root is node 0, and has -1.
        action: The id of the action that leads to the node, or -1 at the root.
        player: Who took that action. At the root, the searcher.
        visits: How often it was chosen.
        availability: The visits to the parent in which the action was legal.
        mean: That player's final margin in points, or under `objective=match` their chance to win.
        prior: The action's prior chance, or NaN where none was given.
    """

    parent: NDArray[np.int32]
    action: NDArray[np.int32]
    player: NDArray[np.int32]
    visits: NDArray[np.int64]
    availability: NDArray[np.int64]
    mean: NDArray[np.float64]
    prior: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.parent)

    def children(self, node: int = 0) -> list[int]:
        """The nodes just below this one, the most visited first."""
        first, end = np.searchsorted(self.parent, [node, node + 1])
        own = np.arange(first, end)
        return list(own[np.lexsort((-self.mean[own], -self.visits[own]))].tolist())

    def variations(self, count: int = 1) -> list[list[Action]]:
        """The principal variations: from each of the best actions on, always the most visited one."""
        lines = []
        for node in self.children()[:count]:
            line = [node]
            while below := self.children(line[-1]):
                line.append(below[0])
            lines.append([Action(int(self.action[step])) for step in line])
        return lines

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each node, with its action's `text` too."""
        texts = np.array([*(str(Action(number)) for number in range(42)), ""])
        columns = {field.name: getattr(self, field.name) for field in fields(self)} | {
            "text": texts[self.action]
        }
        return cast(
            "pandas.DataFrame", require("pandas", extra="data").DataFrame(columns).rename_axis("node")
        )

    def __repr__(self) -> str:
        lines = "".join(f"\n  {' '.join(map(str, line))}" for line in self.variations(3))
        return f"<Tree of {len(self):,} nodes{lines}>"

    def _repr_html_(self) -> str:
        from pinochle_ai._common.pages import environment

        return (
            environment("pinochle_ai._learning")
            .get_template("tree.html.jinja")
            .render(root=self._branch(0, 0), nodes=len(self))
        )

    def _branch(self, node: int, depth: int) -> dict[str, Any]:
        shown = self.children(node)[: _SHOWN[depth]] if depth < len(_SHOWN) else []
        return {
            "text": str(Action(int(self.action[node]))) if node else "root",
            "own": self.player[node] == self.player[0],
            "visits": int(self.visits[node]),
            "share": self.visits[node] / max(1, self.visits[max(0, self.parent[node])]),
            "mean": float(self.mean[node]),
            "children": [self._branch(child, depth + 1) for child in shown],
        }
