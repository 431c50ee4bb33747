"""Many databases as one network."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mln.graph import Graph, offsets
from mln.network import AtomTable, Feature, Network, Terms


def concatenate(networks: Sequence[Network]) -> Network:
    """Independent networks of one model side by side, as one that shares their weights."""
    if len(networks) == 1:
        return networks[0]
    features: dict[tuple, tuple[int, Feature]] = {}
    terms, tables = [], defaultdict(list)
    first_atoms = offsets(np.array([network.atom_count for network in networks]))
    first_factors = offsets(np.array([network.factor_count for network in networks]))
    for network, atom, factor in zip(networks, first_atoms, first_factors, strict=False):
        keyed = (((f.number, f.constants), f) for f in network.features)
        numbers = np.array(
            [features.setdefault(k, (len(features), f))[0] for k, f in keyed], np.int32
        )
        terms.append(
            (network.terms.factor + factor, numbers[network.terms.feature], network.terms[2])
        )
        for name, table in network.tables.items():
            tables[name].append((table.ids + atom, *table.columns))
    graph = Graph(
        offsets(np.concatenate([network.graph.degrees for network in networks])),
        np.concatenate([n.graph.indices + a for n, a in zip(networks, first_atoms, strict=False)]),
        np.concatenate([network.graph.data for network in networks]),
        int(first_atoms[-1]),
    )
    joined = {name: list(map(np.concatenate, zip(*t, strict=True))) for name, t in tables.items()}
    return Network(
        model=networks[0].model,
        domains={
            kind: list(dict.fromkeys(c for network in networks for c in network.domains[kind]))
            for kind in networks[0].domains
        },
        tables={name: AtomTable(ids, tuple(columns)) for name, (ids, *columns) in joined.items()},
        variable_starts=offsets(np.concatenate([np.diff(n.variable_starts) for n in networks])),
        optional=np.concatenate([network.optional for network in networks]),
        graph=graph,
        low=np.concatenate([network.low for network in networks]),
        high=np.concatenate([network.high for network in networks]),
        terms=Terms(*map(np.concatenate, zip(*terms, strict=True))),
        features=tuple(feature for _, feature in features.values()),
        pruned=frozenset().union(*(network.pruned for network in networks)),
        seconds=np.sum([network.seconds for network in networks], axis=0),
    )
