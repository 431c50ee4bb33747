"""The ground network around an atom, as a NetworkX graph or as a picture."""

import json
import textwrap
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import networkx
import numpy as np

from mln.answers import Question
from mln.errors import MlnError
from mln.explanation import find_atom, groundings_of
from mln.graph import Graph, offsets
from mln.logic import Atom, Formula, leaves
from mln.network import Network
from mln.syntax.writing import format_atom, format_formula

PICTURES = (".png", ".svg", ".pdf")
EXPORTS = (".graphml", ".gexf", ".json")
_STYLES = {
    "centre": ("o", "#c2410c", 520),
    "unknown": ("o", "#1e3a5f", 380),
    "evidence": ("o", "#e2e8f0", 380),
    "formula": ("^", "#94a3b8", 260),
}


def neighbourhood(
    question: Question, atom: str, radius: int = 1, limit: int = 30
) -> networkx.Graph:
    """The ground formulas within `radius` steps of an atom, and their atoms.

    Each node has a `kind`: centre, unknown, evidence or formula. A formula has its `weight`,
    infinite if it is hard, and its `source`. At most `limit` formulas are taken, the nearest and
    then the heaviest first, and `graph.graph["left_out"]` counts the others.
    """
    if radius < 1 or limit < 1:
        raise MlnError("the radius and the limit must be at least 1")
    grounder = question.grounder(skip_zero_weights=False)
    network, dialect = grounder.network(), question.model.dialect
    centre = find_atom(network, atom)
    formulas: dict[str, dict] = {}
    members: dict[str, dict[str, str]] = {}
    reached, frontier, left_out = {centre}, {centre}, set()
    for _ in range(radius):
        found = sorted(groundings_of(grounder, frontier), key=lambda g: -abs(g.cost))
        frontier = set()
        for grounding in found:
            rule = grounding.rule
            weight = np.inf if rule.hard else rule.weight or 0.0
            text = format_formula(grounding.formula, dialect)
            label = f"{text}." if rule.hard else f"{weight:g} {text}"
            if label not in formulas and len(formulas) >= limit:
                left_out.add(label)
                continue
            formulas[label] = {"kind": "formula", "weight": weight, "source": str(rule.place or "")}
            row = members.setdefault(label, {})
            row.update(dict.fromkeys(map(network.atom_name, grounding.atoms), "unknown"))
            row.update(_ground_atoms(network, grounding.formula))
            frontier.update(set(grounding.atoms) - reached)
        reached |= frontier

    columns = {network.atom_name(centre): 0}
    rows = [[columns.setdefault(name, len(columns)) for name in row] for row in members.values()]
    indices = np.array([column for row in rows for column in row], np.int32)
    starts = offsets(np.array(list(map(len, rows)), np.int32))
    graph = Graph(starts, indices, np.ones(len(indices)), len(columns))
    result = graph.to_networkx(list(members), list(columns))
    networkx.set_node_attributes(result, formulas)
    kinds = {name: kind for row in members.values() for name, kind in row.items()}
    networkx.set_node_attributes(result, kinds | {network.atom_name(centre): "centre"}, "kind")
    result.graph["left_out"] = len(left_out)
    return result


def _ground_atoms(network: Network, formula: Formula) -> Iterator[tuple[str, str]]:
    for leaf in leaves(formula):
        constants = [term for term in leaf.arguments if isinstance(term, int | str)]
        if isinstance(leaf, Atom) and len(constants) == len(leaf.arguments):
            kind = "evidence" if network.find(leaf.predicate, constants) is None else "unknown"
            yield format_atom(leaf.predicate, constants, network.model.dialect), kind


def save_graph(graph: networkx.Graph, path: str | PathLike[str]) -> None:
    """Draw or export a neighbourhood, as the file's suffix says."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in PICTURES:
        _draw(graph, path)
    elif suffix == ".json":
        data = networkx.node_link_data(graph, edges="edges")
        for node in data["nodes"]:
            if node.get("weight") == np.inf:
                node["weight"] = None  # JSON has no infinity
        path.write_text(json.dumps(data, indent=1), encoding="utf-8")
    elif suffix in EXPORTS:
        (networkx.write_graphml if suffix == ".graphml" else networkx.write_gexf)(graph, path)
    else:
        raise MlnError(f"{path} must end in one of {', '.join((*PICTURES, *EXPORTS))}")


def _draw(graph: networkx.Graph, path: Path) -> None:
    """Dark circles are unknown atoms, light ones evidence; the triangles' formulas are listed."""
    from matplotlib.figure import Figure

    formulas = [node for node, kind in graph.nodes(data="kind") if kind == "formula"]
    key = [textwrap.shorten(f"{n}:  {text}", 130) for n, text in enumerate(formulas, 1)]
    side, key_height = 5 + 0.6 * len(graph) ** 0.5, 0.17 * len(key) + 0.3
    figure = Figure(figsize=(side + 2, side + key_height), layout="constrained")
    axes, below = figure.subplots(2, height_ratios=(side, key_height))
    places = networkx.kamada_kawai_layout(graph, weight=None)
    networkx.draw_networkx_edges(graph, places, ax=axes, edge_color="#cbd5e1")
    for kind, (marker, colour, size) in _STYLES.items():
        points = [places[node] for node, found in graph.nodes(data="kind") if found == kind]
        if points:
            style = {"marker": marker, "color": colour, "edgecolors": "#475569", "label": kind}
            axes.scatter(*zip(*points, strict=True), s=size, zorder=2, **style)
    plain = {"fontsize": 8, "parse_math": False}
    for node, place in places.items():
        text, lift = (str(formulas.index(node) + 1), -3) if node in formulas else (node, -18)
        axes.annotate(
            text, place, (0, lift), textcoords="offset points", ha="center", va="center", **plain
        )
    axes.legend(loc="upper left", frameon=False, markerscale=0.5, fontsize=8)
    axes.margins(0.12)
    below.text(0, 1, "\n".join(key), va="top", family="monospace", **plain)
    axes.set_axis_off()
    below.set_axis_off()
    figure.savefig(path, dpi=130)
