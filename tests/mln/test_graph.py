import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mln import Graph


@pytest.fixture(params=range(3))
def matrix(request):
    return sparse.random_array((40, 70), density=0.025, rng=request.param, format="csr")


def test_operations_agree_with_scipy(matrix):
    graph, vector = Graph.from_matrix(matrix), np.arange(70.0)
    assert graph @ vector == pytest.approx(matrix @ vector)
    assert np.array_equal(graph.transpose().to_scipy().toarray(), matrix.toarray().T)
    assert np.array_equal(
        graph.take_rows(np.array([9, 2])).to_scipy().toarray(), matrix[[9, 2]].toarray()
    )
    assert np.array_equal(graph.components(), connected_components(matrix.T @ matrix)[1])
    assert graph.to_networkx(range(-40, 0), range(70)).number_of_edges() == matrix.nnz


def test_scipy_and_torch_share_the_arrays(matrix):
    graph = Graph.from_matrix(matrix)
    tensor = graph.to_torch()
    assert np.shares_memory(graph.to_scipy().data, graph.data)
    assert np.shares_memory(tensor.values().numpy(), graph.data)
    assert np.shares_memory(tensor.col_indices().numpy(), graph.indices)
    for given in (tensor, torch.tensor(matrix.toarray()).to_sparse(), matrix.tocoo()):
        assert np.array_equal(Graph.from_matrix(given).to_scipy().toarray(), matrix.toarray())


def test_torch_sparse_round_trip(matrix):
    pytest.importorskip("torch_sparse", reason="needs the `sparse` extra: see `make test-sparse`")
    tensor = Graph.from_matrix(matrix).to_torch_sparse()
    assert np.array_equal(tensor.to_dense().numpy(), matrix.toarray())
    assert np.array_equal(Graph.from_matrix(tensor).to_scipy().toarray(), matrix.toarray())
