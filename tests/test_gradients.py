"""The gradients that are written by hand, against those that autograd works out."""

import torch
from hypothesis import given
from hypothesis import strategies as st

from hinshi.training.network.layers import pool
from hinshi.training.network.rows import RowTable, sum_rows
from hinshi.training.settings import Layer

sizes = st.integers(1, 6)


def assert_alike(ours, theirs, weights, trained=1):
    upstream = torch.randn(theirs.shape)
    [found] = torch.autograd.grad(ours, weights, upstream)
    [wanted] = torch.autograd.grad(theirs, weights, upstream)
    assert torch.allclose(ours, theirs, atol=1e-5)
    assert torch.allclose(found.to_dense(), wanted * trained, atol=1e-5)


@given(sizes, sizes, st.integers(0, 9), sizes)
def test_sums_of_rows(count, width, sums, members):
    torch.manual_seed(0)
    rows = torch.randn(count, width, requires_grad=True)
    indices = torch.randint(count, (sums, members))
    assert_alike(sum_rows(rows, indices), rows[indices].sum(1), rows)


@given(sizes, sizes, sizes, sizes)
def test_only_a_tables_trained_rows_get_a_gradient(count, width, sums, members):
    torch.manual_seed(0)
    table = RowTable(count, width)
    indices = torch.randint(count + 1, (sums, members))
    torch.nn.init.normal_(table.rows[1:])
    table.is_trained[2::3] = False
    assert not table.is_trained[0]
    assert_alike(table(indices), table.rows[indices].sum(1), table.rows, table.is_trained[:, None])


@given(sizes, sizes, sizes)
def test_l2_pooling(words, units, group):
    torch.manual_seed(0)
    values = torch.randn(words, group * units, requires_grad=True)
    wanted = (values.view(words, group, units).square().mean(1) + 1e-8).sqrt()
    assert_alike(pool(values, Layer("l2", units, group)), wanted, values)


@given(sizes, sizes, sizes)
def test_maxout(words, units, group):
    torch.manual_seed(0)
    values = torch.randn(words, group * units, requires_grad=True)
    wanted = values.view(words, group, units).amax(1)
    assert_alike(pool(values, Layer("maxout", units, group)), wanted, values)
