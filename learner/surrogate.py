"""PPO's objective on a batch of steps (NLDR, Eqs. 6 to 10)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from actors.config import RolloutConfig
from actors.episode import LogProbabilities, Transition
from learner import losses
from learner.config import PpoConfig
from modeling.batching import send
from modeling.objective import Loss
from policy.model import STEP_TOKENS, Policy


@dataclass(frozen=True)
class Experience:
    transition: Transition
    advantage: float
    """Of the choice of premises."""
    wording: float
    """The advantage of the conclusion's words."""
    target: float
    """What the value head should predict. It comes from the actor's values, so it has no gradient."""


@dataclass(frozen=True)
class Surrogate:
    model: Policy
    config: PpoConfig
    rollout: RolloutConfig
    critic_only: bool = False
    """During the critic's warm-up, the value loss is the only term."""
    own_tokens = STEP_TOKENS

    def tokens(self, sample: Experience) -> int:
        return self.model.group_tokens(sample.transition.state)

    def group(self, sample: Experience) -> Hashable:
        return self.model.group(sample.transition.state)

    def loss(self, samples: Sequence[Experience]) -> Loss:
        """The choice's ratio and each token's are clipped separately. A conclusion's tokens are averaged."""
        config, steps = self.config, [sample.transition for sample in samples]
        with self.model.t5.linears.kept():
            logp, value = self.model.assess([t.state for t in steps], [t.candidates for t in steps])
            tokens = self.model.token_logps(
                [t.prompt for t in steps], [t.tokens for t in steps], self.rollout.conclusion_temperature
            )
        real = self._padded([[1.0] * len(t.candidates) for t in steps]).bool()
        per_token = self._padded([[1 / len(t.tokens) for _ in t.tokens] for t in steps])
        chosen = send([[t.chosen] for t in steps], logp.device)
        advantage, wording = self._padded([[one.advantage, one.wording] for one in samples]).split(1, 1)

        def stored(records: Sequence[LogProbabilities]) -> tuple[Tensor, Tensor]:
            choice = self._padded([record.candidates for record in records])
            tokens = self._padded([record.tokens for record in records])
            return losses.renormalised(choice, real, self.rollout.temperature), tokens

        choice = losses.renormalised(logp, real, self.rollout.temperature)
        old_choice, old_tokens = stored([t.behaviour for t in steps])
        choice_ratio, token_ratio = (choice - old_choice).gather(1, chosen), tokens - old_tokens
        terms = {
            "policy_loss": losses.clipped_surrogate(choice_ratio, advantage, config.clip),
            "token_loss": losses.clipped_surrogate(token_ratio, wording, config.clip) * per_token,
            "value_loss": (value - send([sample.target for sample in samples], value.device, value.dtype))
            ** 2,
            "entropy": losses.entropy(choice),
            "top_k_probability": torch.where(real, logp.exp(), 0),
            "clip_fraction": choice_ratio.expm1().abs() > config.clip,
            "token_clip_fraction": (token_ratio.expm1().abs() > config.clip) * per_token,
            "drift": choice_ratio.abs(),
            "token_drift": token_ratio.abs() * per_token,
        }
        if references := [t.reference for t in steps if t.reference]:
            reference_choice, reference_tokens = stored(references)
            terms["kl"] = losses.divergence(choice, reference_choice)
            terms["token_kl"] = losses.sampled_divergence(tokens, reference_tokens) * per_token
        sums = {name: term.sum() for name, term in terms.items()}
        total = sums["value_loss"]
        if not self.critic_only:
            total = total + sums["policy_loss"] + sums["token_loss"] - config.entropy * sums["entropy"]
            total = total + config.kl * (sums.get("kl", 0) + sums.get("token_kl", 0))
        return Loss(total, sums)

    def _padded(self, rows: Sequence[Sequence[float]]) -> Tensor:
        width = max(map(len, rows))
        padded = [[*row, *[0.0] * (width - len(row))] for row in rows]
        return send(padded, self.model.hardware.device, torch.float32)
