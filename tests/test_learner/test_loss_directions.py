"""Each term of PPO's loss, alone, moves the policy the way it should. A flipped sign fails its test."""

from dataclasses import replace
from random import Random

import pytest
import torch

from actors.actor import Actor
from actors.config import RolloutConfig
from actors.episode import LogProbabilities
from actors.rewards.base import StepReward
from actors.rewards.nldr import Nldr
from learner.config import PpoConfig
from learner.ppo import Ppo
from learner.surrogate import Experience, Surrogate
from policy.warm_start import WarmStart

ROLLOUT = RolloutConfig(conclusion_temperature=1.0)
EITHER_WAY = pytest.mark.parametrize("sign", [1, -1])


@pytest.fixture(scope="module")
def episodes(make_policy, toy_problems):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("entailment.state.MAX_DEPTH", 4)
        patch.setattr("policy.t5.writer.MAX_NEW_TOKENS", 6)
        return Actor(make_policy(), ROLLOUT, Nldr("fixed"), None).collect(toy_problems, seed=0).episodes


@pytest.fixture
def choice(episodes):
    """A step with several candidates and no conclusion, so that no term for tokens acts on it."""
    steps = (step for episode in episodes for step in episode.transitions)
    return next(step for step in steps if len(step.candidates) > 2 and not step.tokens)


@pytest.fixture
def writing(episodes):
    """A step with a conclusion and one candidate, so that no term for the choice acts on it."""
    step = next(step for episode in episodes for step in episode.transitions if step.tokens)
    return replace(
        step, candidates=(step.action,), chosen=0, behaviour=replace(step.behaviour, candidates=(0.0,))
    )


@pytest.fixture
def change(make_policy):
    def change(measure, step, advantage=0.0, surprise=0.0, **weights):
        """How `measure` changes when the weights take a short step down the surrogate's gradient."""
        policy, config = make_policy(), PpoConfig(**{"entropy": 0, "kl": 0} | weights)
        before = measure(policy, step).item()
        sample = Experience(step, advantage, advantage, target=value(policy, step).item() + surprise)
        Surrogate(policy, config, ROLLOUT).loss([sample]).total.backward()
        moved = [weight for weight in policy.parameters() if weight.grad is not None]
        norm = torch.nn.utils.get_total_norm([weight.grad for weight in moved])
        assert norm > 1e-4, "the term gives no gradient"
        for weight in moved:
            weight.data -= 1e-2 * weight.grad / norm
        return measure(policy, step).item() - before

    return change


def value(policy, step):
    return policy.assess([step.state], [step.candidates]).value[0]


def candidates(policy, step):
    return torch.distributions.Categorical(logits=policy.assess([step.state], [step.candidates]).logp[0])


def chosen(policy, step):
    return candidates(policy, step).probs[step.chosen]


def words(policy, step):
    return policy.token_logps([step.prompt], [step.tokens])[0].sum()


@EITHER_WAY
def test_a_choice_follows_its_advantage(change, choice, sign):
    assert sign * change(chosen, choice, advantage=sign) > 0


@EITHER_WAY
def test_a_conclusion_follows_its_advantage(change, writing, sign):
    assert sign * change(words, writing, advantage=sign) > 0


@EITHER_WAY
def test_the_value_moves_towards_its_target(change, choice, sign):
    assert sign * change(value, choice, surprise=sign) > 0


def test_the_entropy_bonus_spreads_the_choice(change, choice):
    assert change(lambda *own: candidates(*own).entropy(), choice, entropy=1) > 0


@EITHER_WAY
def test_the_kl_penalty_draws_a_choice_towards_the_reference(change, choice, sign):
    logps = [logp + sign * (i == choice.chosen) for i, logp in enumerate(choice.behaviour.candidates)]
    assert sign * change(chosen, replace(choice, reference=LogProbabilities(tuple(logps), ())), kl=1) > 0


@EITHER_WAY
def test_the_kl_penalty_draws_a_conclusion_towards_the_reference(change, writing, sign):
    reference = replace(writing.behaviour, tokens=tuple(logp + sign / 2 for logp in writing.behaviour.tokens))
    assert sign * change(words, replace(writing, reference=reference), kl=1) > 0


def test_the_supervised_term_makes_gold_steps_likelier(make_policy, episodes):
    """With no rewards and no values, every advantage is zero, and this term is all that moves the policy."""
    idle = [
        replace(
            e,
            transitions=[replace(t, value=0.0) for t in e.transitions],
            rewards=[StepReward(0.0)] * len(e.rewards),
        )
        for e in episodes
    ]
    gold = WarmStart(policy := make_policy(), [episode.problem for episode in episodes])
    before = gold.loss(steps := gold.samples(Random(0))).metrics
    Ppo(policy, PpoConfig(rate=1e-4, critic_updates=0, kl=0, supervised=1), ROLLOUT).update(
        idle, 1, Random(0)
    )
    after = gold.loss(steps).metrics
    assert (
        after["selection_loss"] < before["selection_loss"] and after["writing_loss"] < before["writing_loss"]
    )
