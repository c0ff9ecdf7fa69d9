"""The optimizer and weight packing of the segmenter's and lemmatizer's linear models."""

import numpy as np
import torch

from hinshi.training.regression import AdaGrad, assign_slots, quantize


def test_dense_and_sparse_steps_agree_with_pytorch():
    dense = np.zeros((2, 3))
    sparse = np.zeros((2, 3))
    expected = torch.zeros((2, 3), dtype=torch.float64)
    dense_optimizer = AdaGrad(dense, learning_rate=0.5, initial_sum=0.1)
    sparse_optimizer = AdaGrad(sparse, learning_rate=0.5, epsilon=0.1)
    reference = torch.optim.Adagrad([expected], lr=0.5, initial_accumulator_value=0.1, eps=0)
    for gradients in np.random.default_rng(0).normal(size=(5, 2, 3)):
        dense_optimizer.step(gradients)
        sparse_optimizer.sparse_step(np.arange(6), gradients.ravel())
        expected.grad = torch.from_numpy(gradients)
        reference.step()
    np.testing.assert_allclose(dense, expected)
    np.testing.assert_allclose(sparse, expected)


def test_a_repeated_index_takes_all_its_gradients():
    weights = np.zeros(2)
    AdaGrad(weights, learning_rate=1).sparse_step(np.array([1, 1]), np.array([3.0, 4.0]))
    np.testing.assert_allclose(weights, [0, -(3 + 4) / 5])


def test_a_full_row_keeps_its_two_most_important_features():
    features, slots = assign_slots(np.array([1, 1, 0, 1]), importance=np.array([2, 1, 0.5, 3]))
    assert dict(zip(features, slots, strict=True)) == {2: 0, 3: 2, 0: 3}


def test_quantized_weights_are_rounded_and_clipped():
    assert quantize([0.26, -0.24, 99, -99], scale=10, dtype=np.int8).tolist() == [3, -2, 127, -127]
