import math

import pytest
import torch

from learner import losses
from learner.advantages import centred, generalised_advantages
from learner.supervised import rate_factor

R, V, NEXT = [1.0, 0.0, 2.0], [0.5, 1.0, 1.5], [[1], [2], []]


def test_lambda_0_is_eq_9():
    assert generalised_advantages(R, V, NEXT, 0.9, 0) == pytest.approx([1 + 0.9 - 0.5, 1.35 - 1, 0.5])


def test_lambda_1_is_the_return_less_the_value():
    assert generalised_advantages(R, V, NEXT, 0.9, 1) == pytest.approx([1 + 0.81 * 2 - 0.5, 1.8 - 1, 0.5])


def test_several_parents_are_averaged():
    assert generalised_advantages(R, V, [[1, 2], [], []], 1, 0) == pytest.approx([1 + 1.25 - 0.5, -1, 0.5])


def test_visits_to_one_state_are_compared_with_each_other():
    assert centred([10, 12, 5, 3], "aabc") == pytest.approx([-1, 1, 1, -1], abs=0.01)
    assert centred([7, 7], "aa") == [0, 0]


def test_the_clip_stops_the_gradient_only_where_the_ratio_has_gained_enough():
    log_ratio = torch.tensor([1.5, 0.5, 1.5, 0.5]).log().requires_grad_()
    loss = losses.clipped_surrogate(log_ratio, torch.tensor([2.0, 2, -2, -2]), 0.2)
    loss.sum().backward()
    assert loss.tolist() == pytest.approx([-2.4, -1, 3, 1.6])
    assert log_ratio.grad.tolist() == pytest.approx([0, -1, 3, 0])


def test_renormalising_entropy_and_divergence_on_worked_numbers():
    logp = losses.renormalised(torch.tensor([[0.3, 0.1, 0.5]]).log(), torch.tensor([[True, True, False]]), 1)
    uniform = torch.tensor([[math.log(0.5), math.log(0.5), 0]])
    assert logp[0, :2].exp().tolist() == pytest.approx([0.75, 0.25])
    assert losses.entropy(logp).item() == pytest.approx(0.5623, abs=1e-4)
    assert losses.divergence(logp, uniform).item() == pytest.approx(0.1308, abs=1e-4)
    assert (logp.exp() * losses.sampled_divergence(logp, uniform)).sum().item() == pytest.approx(
        0.1308, abs=1e-4
    )
    assert losses.renormalised(logp, logp < 0, 0.5)[0, 0].exp().item() == pytest.approx(0.9)


def test_a_token_that_has_become_unlikely_has_a_bounded_gradient():
    logp = torch.tensor([-2.001, -30.0], requires_grad=True)
    losses.sampled_divergence(logp, torch.zeros(2)).sum().backward()
    assert logp.grad.tolist() == pytest.approx([-math.expm1(2)] * 2)


def test_one_real_candidate_among_infinite_padding_stays_finite():
    raw = torch.tensor([[-0.7, -math.inf, math.nan]], requires_grad=True)
    logp = losses.renormalised(raw, torch.tensor([[True, False, False]]), 0.6)
    (losses.entropy(logp) + losses.divergence(logp, torch.zeros(1, 3))).backward()
    assert logp.tolist() == raw.grad.tolist() == [[0, 0, 0]]


def test_the_rate_rises_and_falls():
    assert [rate_factor(step, 5, 0.4) for step in range(1, 6)] == [0.5, 1, 0.75, 0.5, 0.25]
