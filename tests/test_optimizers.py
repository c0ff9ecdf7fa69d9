"""The optimizers and the hinge loss, against their formulas and PyTorch's own."""

import math

import numpy as np
import pytest
import torch

from hinshi.training.network.losses import hinge
from hinshi.training.network.optimizers import Adam, Ftrl, Soap
from hinshi.training.settings import Optimiser


def step(optimizer, weights, gradient):
    weights.grad = gradient
    optimizer.step()


def test_ftrl_matches_its_formula():
    alpha = 0.5
    beta = 1.0
    l1 = 0.25
    l2 = 2.0
    starts = [0.5, -0.25, 0.0, 0.1]
    gradients = [[3.0, -1.0, 0.2, 0.5], [-4.0, 2.0, 0.01, 0.0]]
    weights = torch.tensor(starts, dtype=torch.float64, requires_grad=True)
    optimizer = Ftrl([weights], alpha, Optimiser(beta=beta, l1=l1, l2=l2))
    state = [(w, -w * (beta / alpha + l2) - l1 * np.sign(w), 0.0) for w in starts]
    for gradient in gradients:
        for index, ((w, z, n), g) in enumerate(zip(state, gradient, strict=True)):
            z += g - (math.sqrt(n + g * g) - math.sqrt(n)) / alpha * w
            n += g * g
            shrunk = 0 if abs(z) <= l1 else z - math.copysign(l1, z)
            state[index] = -shrunk / ((beta + math.sqrt(n)) / alpha + l2), z, n
        step(optimizer, weights, torch.tensor(gradient, dtype=torch.float64))
        assert weights.tolist() == pytest.approx([w for w, _, _ in state])
        if gradient is gradients[0]:
            # z = -2.25 + 3 - 6 * 0.5, so w = (2.25 - 0.25) / ((1 + 3) / 0.5 + 2).
            assert weights[0].item() == pytest.approx(0.2)
    assert weights[2] == 0


def test_ftrl_without_penalties_is_adagrad():
    random = torch.Generator().manual_seed(0)
    ours = torch.randn(20, generator=random, dtype=torch.float64, requires_grad=True)
    theirs = ours.detach().clone().requires_grad_()
    pairs = [
        (Ftrl([ours], 0.1, Optimiser(beta=0.5)), ours),
        (torch.optim.Adagrad([theirs], 0.1, eps=0.5), theirs),
    ]
    for _ in range(10):
        gradient = torch.randn(20, generator=random, dtype=torch.float64)
        for optimizer, weights in pairs:
            step(optimizer, weights, gradient.clone())
    assert torch.allclose(ours, theirs)


def test_adam_is_pytorchs_but_for_its_epsilon():
    random = torch.Generator().manual_seed(0)
    ours = torch.randn(4, 5, generator=random, requires_grad=True)
    theirs = ours.detach().clone().requires_grad_()
    pairs = [
        (Adam([ours], 0.1, Optimiser(l2=0.2)), ours),
        (torch.optim.AdamW([theirs], 0.1, (0.9, 0.99), weight_decay=0.2), theirs),
    ]
    for _ in range(10):
        gradient = 1e4 * torch.randn(5, 4, generator=random).T
        for optimizer, weights in pairs:
            step(optimizer, weights, gradient.clone())
    assert torch.allclose(ours, theirs, atol=1e-4)


def test_a_sparse_gradient_gives_what_a_dense_one_does():
    tables = [torch.linspace(-1, 1, 12).reshape(4, 3).requires_grad_() for _ in range(2)]
    for table, sparse in zip(tables, (True, False), strict=True):
        optimizer = Ftrl([table], 0.1, Optimiser(l1=0.1, l2=1))
        for rows in ([2, 0, 2], [1, 3]):
            torch.nn.functional.embedding(
                torch.tensor(rows), table, sparse=sparse
            ).square().sum().backward()
            optimizer.step()
    assert torch.allclose(*tables, atol=1e-6)


def fit_correlated_inputs(kind, outputs=6, interrupt_at=None):
    """Fit a linear regression whose inputs are nearly alike, and return the final loss."""
    random = torch.Generator().manual_seed(0)
    inputs = torch.randn(200, 1, generator=random) + 0.05 * torch.randn(200, 12, generator=random)
    targets = inputs @ torch.randn(12, outputs, generator=random)
    weights = torch.zeros(outputs, 12, requires_grad=True)
    optimizer = kind([weights], 0.2, Optimiser())
    for number in range(150):
        if number == interrupt_at:
            states = optimizer.states
            optimizer = kind([weights], 0.2, Optimiser())
            optimizer.states = states
        loss = (inputs @ weights.T - targets).square().sum()
        loss.backward()
        optimizer.step(1 - number / 150)
    return loss.item()


def test_soap_fits_correlated_inputs_much_faster_than_adam():
    assert fit_correlated_inputs(Soap) < fit_correlated_inputs(Adam) / 5


def test_soap_resumes_exactly():
    assert fit_correlated_inputs(Soap, interrupt_at=50) == fit_correlated_inputs(Soap)


def test_soap_leaves_a_very_wide_matrix_to_adam():
    wide = Soap.MAX_SIDE + 1
    assert fit_correlated_inputs(Soap, wide) == fit_correlated_inputs(Adam, wide)


def test_soap_keeps_still_without_a_gradient():
    weights = torch.ones(3, 4, requires_grad=True)
    optimizer = Soap([weights], 0.1, Optimiser())
    for _ in range(5):
        step(optimizer, weights, torch.zeros(3, 4))
    assert (weights == 1).all()


def test_the_hinge_is_crammer_and_singers():
    scores = torch.tensor([[2.0, 0.5, 0.0], [1.0, 0.75, 0.5], [0.0, 1.0, 3.0], [0.0, 9.0, 0.0]])
    tags = torch.zeros(4, 1, dtype=torch.int64)
    probabilities = torch.tensor([[1.0], [1.0], [1.0], [0.0]])
    assert hinge(scores, tags, probabilities) == 0 + 0.75 + 4  # The last word is untagged.
