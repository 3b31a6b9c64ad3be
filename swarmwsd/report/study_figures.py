"""The plots of a study's report, from frames with the columns `landscape` and `optimizer`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullLocator

from swarmwsd.report.figures import COLOURS, canvas, colour, legend, literal

_DASHES = ("-", "--", "-.", ":")


def panels(
    frame: pd.DataFrame,
    x: str,
    y: str,
    *,
    lines: Sequence[str],
    labels: tuple[str, str],
    scales: tuple[str, str] = ("log", "linear"),
    by: tuple[str, str] = ("landscape", "optimizer"),
    level: tuple[str, pd.Series] | None = None,
    marker: str = "",
) -> Figure:
    """`y` against `x`: a panel for each value of `by[0]`, and in it a line for each of `by[1]`.

    `lines` fixes the order and colours. The columns `{y}_low` and `{y}_high`, if there are any,
    become a band. `level` names a dashed line and gives its height in each panel.
    """
    groups = frame.groupby(by[0], sort=False)
    columns = 2 if len(groups) in (2, 4) else 3
    width = 8.0 / min(columns, len(groups))
    figure, axes = canvas(len(groups), columns=columns, size=(width, 1.5 + 0.3 * width))
    figure.set_size_inches(10.4, max(figure.get_figheight(), 0.21 * len(lines) + 0.5))
    handles: dict[str, Any] = dict.fromkeys(lines)
    for panel, (title, group) in zip(axes, groups, strict=True):
        for name, line in group.dropna(subset=y).groupby(by[1], sort=False):
            i = lines.index(name)
            dashes = _DASHES[i // len(COLOURS) % len(_DASHES)]
            style: dict[str, Any] = {"color": colour(i), "linestyle": dashes}
            (handles[name],) = panel.plot(line[x], line[y], marker=marker, ms=3, lw=1.3, **style)
            if f"{y}_low" in line:
                band = line[f"{y}_low"], line[f"{y}_high"]
                panel.fill_between(line[x], *band, color=colour(i), alpha=0.15, linewidth=0)
        if level:
            handles[level[0]] = panel.axhline(level[1][title], color="grey", ls="--", lw=0.9)
        _scale(panel, *scales)
        panel.set_title(literal(title, 90), fontsize=9, wrap=True)
    figure.supxlabel(labels[0], fontsize=10, x=0.43)
    figure.supylabel(labels[1], fontsize=10)
    drawn = {name: handle for name, handle in handles.items() if handle}
    legend(figure, list(drawn.values()), list(drawn))
    return figure


def _scale(panel: Any, x: str, y: str) -> None:
    for axis, kind, apply in (panel.xaxis, x, panel.set_xscale), (panel.yaxis, y, panel.set_yscale):
        if kind == "linear":
            continue
        if kind == "gap":  # logarithmic, but with room for 0
            apply("symlog", linthresh=0.1, linscale=0.5)
            panel.set_ylim(-0.015, 150)
        else:
            apply("log")
            low, high = axis.get_view_interval()
            axis.set_major_locator(
                LogLocator(subs=(1, 2, 5) if high < 50 * low else (1,), numticks=6)
            )
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(lambda v, _: EngFormatter(sep="")(v) if v >= 1 else f"{v:g}")


def critical_difference(ranks: pd.Series, p_values: pd.DataFrame, alpha: float) -> Figure:
    """Mean ranks, with a bar across each group in which no pair differs at `alpha`."""
    from scikit_posthocs import critical_difference_diagram

    names = [literal(name, 200) for name in ranks.index]
    figure, (panel,) = canvas(size=(9.0, 1.2 + 0.22 * len(names)))
    panel.grid(False)
    panel.spines["top"].set_visible(True)
    critical_difference_diagram(
        ranks.set_axis(names),
        p_values.set_axis(names, axis=0).set_axis(names, axis=1),
        alpha=alpha,
        ax=panel,
        label_fmt_left="{label} ({rank:.2f})\N{NO-BREAK SPACE}",
        label_fmt_right="\N{NO-BREAK SPACE}({rank:.2f}) {label}",
        label_props={"fontsize": 9},
        color_palette={name: colour(i) for i, name in enumerate(names)},
    )
    return figure
