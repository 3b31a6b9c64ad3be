"""Plots that several reports share. Each returns a `Figure` that pyplot knows nothing of."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmwsd.errors import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#222222", "#7f3c8d", "#8c6d31", "#a6b000", "#e7298a", "#808080"),
)
LABEL_LENGTH = 40


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def literal(label: object, length: int = LABEL_LENGTH) -> str:
    """A user's label, shortened, in the form that matplotlib draws as it stands."""
    text = re.sub(r"[\s\x00-\x1f\ufffe\uffff]+", " ", str(label))
    text = text if len(text) <= length else text[: length - 1] + "…"
    return text.replace("$", r"\$")


def canvas(
    panels: int = 1, *, columns: int = 3, size: tuple[float, float] = (5.0, 3.4)
) -> tuple["Figure", list["Axes"]]:
    """A figure with `panels` axes in the reports' style, each `size` inches."""
    columns = min(columns, panels)
    rows = -(-panels // columns)
    figure = require("matplotlib.figure", "report").Figure(
        figsize=(size[0] * columns, size[1] * rows), layout="constrained"
    )
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(panels)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(labelsize=9)
        panel.grid(color="#e6e9ed")
        panel.set_axisbelow(True)
    return figure, axes


def legend(figure: "Figure", handles: Sequence[Any], labels: Sequence[object]) -> None:
    """A legend beside the panels. Labels are literal, even those that begin with `_`."""
    box = figure.legend(
        handles, ["-"] * len(labels), loc="outside right upper", frameon=False, fontsize=9
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(literal(label))


def render(figure: "Figure", kind: str = "svg") -> bytes:
    """A figure as `svg`, `pdf` or `png`. The same figure gives the same bytes."""
    buffer = io.BytesIO()
    style = {"svg.fonttype": "none", "svg.hashsalt": "swarmwsd", "pdf.fonttype": 42}
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with require("matplotlib", "report").rc_context(style), warnings.catch_warnings():
        if kind == "svg":  # text stays text, so the viewer's fonts supply what matplotlib's lack
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        figure.savefig(buffer, format=kind, dpi=150, metadata=undated)
    return buffer.getvalue()


def loss_curves(epochs: Sequence[Mapping[str, float]], *, best_epoch: int = -1) -> "Figure":
    """Losses by epoch, and the other metrics beside them, from `History.epochs`.

    `best_epoch` counts from 0, as in `History`; the axis counts from 1.
    """
    names = list(dict.fromkeys(name for epoch in epochs for name in epoch))
    groups = {"Loss": [name for name in names if "loss" in name]}
    if metrics := [name for name in names if "loss" not in name]:
        groups["Development data"] = metrics
    figure, axes = canvas(len(groups))
    handles: dict[str, Any] = {}
    for panel, (title, group) in zip(axes, groups.items(), strict=True):
        for name in group:
            values = [epoch.get(name, np.nan) for epoch in epochs]
            (handles[name],) = panel.plot(
                range(1, len(epochs) + 1), values, "o-", markersize=3, color=colour(len(handles))
            )
        panel.set(title=title, xlabel="Epoch")
        panel.locator_params(axis="x", integer=True, min_n_ticks=1)
    if best_epoch >= 0:
        for panel in axes:
            handles["epoch kept"] = panel.axvline(best_epoch + 1, color="grey", linestyle=":")
    legend(figure, list(handles.values()), list(handles))
    return figure


def confusion_matrix(
    gold: Sequence[str], predicted: Sequence[str], *, title: str = "", limit: int = 20
) -> "Figure":
    """Counts of (gold, predicted) pairs, shaded by their share of each gold label.

    Past the `limit` commonest labels, the rest are pooled in a last row and column.
    """
    labels, codes = _commonest([*gold, *predicted], limit)
    counts = np.zeros((len(labels), len(labels)), int)
    np.add.at(counts, (codes[: len(gold)], codes[len(gold) :]), 1)
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    names = [literal(label, 28) for label in labels]
    side = 1.6 + 0.36 * len(labels) + 0.07 * max(map(len, names), default=0)
    figure, (panel,) = canvas(size=(side, side))
    edges = np.arange(len(labels) + 1) - 0.5
    panel.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts):
        ink = "white" if shares[row, column] > 0.55 else "black"
        count = str(counts[row, column])
        panel.text(column, row, count, ha="center", va="center", fontsize=8, color=ink)
    panel.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    panel.set_yticks(range(len(names)), names)
    panel.set(title=literal(title), xlabel="Predicted", ylabel="Gold", aspect="equal")
    panel.invert_yaxis()
    panel.grid(False)
    return figure


def projection(
    vectors: np.ndarray, labels: Sequence[object], *, title: str = "", limit: int = 11
) -> "Figure":
    """Vectors (n, d) on their first two principal components, coloured by label.

    With d = 2 they are drawn as given, so pass the output of t-SNE or UMAP to plot that.
    """
    points = np.asarray(vectors, np.float64)
    if points.shape[1] != 2:
        points = points - points.mean(0)
        directions = np.linalg.eigh(points.T @ points)[1][:, ::-1][:, :2]
        points = np.pad(points @ directions, ((0, 0), (0, 2 - directions.shape[1])))
    names, codes = _commonest([str(label) for label in labels], limit)
    figure, (panel,) = canvas(size=(7.0, 4.2))
    style: dict[str, Any] = {
        "s": 16,
        "alpha": 0.75,
        "linewidths": 0,
        "rasterized": len(points) > 2000,
    }
    handles = [
        panel.scatter(*points[codes == code].T, color=colour(code), **style)
        for code in range(len(names))
    ]
    panel.set(title=literal(title), xticks=[], yticks=[])
    legend(figure, handles, names)
    return figure


def _commonest(labels: Sequence[str], limit: int) -> tuple[list[str], np.ndarray]:
    """The labels to show, sorted, and each item's position among them (n,)."""
    counts = Counter(labels)
    shown = sorted((label for label, _ in counts.most_common(limit)), key=str)
    positions = {label: position for position, label in enumerate(shown)}
    codes = np.array([positions.get(label, len(shown)) for label in labels], int)
    return shown + [f"({len(counts) - limit} others)"] * (len(counts) > limit), codes
