"""Treeward's steps as a policy that writes its actions would meet them, and that policy's model."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import torch
from torch import Tensor
from transformers.activations import ACT2FN, NewGELUActivation

from actors.episode import Episode
from entailment.demonstrations import demonstrate
from entailment.state import Action, State
from learner.losses import clipped_surrogate
from modeling.batching import pad
from policy.model import Policy
from policy.t5.text import deduction_prompt, state_prompt

Tokens = list[int]
BEAMS = 5


@dataclass(frozen=True)
class TextStep:
    depth: int
    state: Tokens
    """The same tokens as Treeward reads, although labels such as "sent12:" would make them longer."""
    candidates: list[Tokens]
    """Spelled out, as in the papers."""
    labels: list[Tokens]
    """The same actions, with a token for each premise and one for the end."""
    chosen: int
    prompt: Tokens
    conclusion: Tokens
    """Empty for a final step."""


def as_text(policy: Policy, episodes: Sequence[Episode]) -> list[TextStep]:
    transitions = (one for episode in episodes for one in episode.transitions)
    return [_text_step(policy, one.state, one.candidates, one.chosen, one.tokens) for one in transitions]


def gold_as_text(policy: Policy, episodes: Sequence[Episode]) -> list[TextStep]:
    """The gold steps of the episodes' problems, for the supervised loss."""
    steps = []
    for problem in dict.fromkeys(episode.problem for episode in episodes):
        for shown in demonstrate(problem, Random(0)):
            prompt = deduction_prompt(shown.state, shown.taken)
            tokens = () if shown.taken.final else policy.writer.target(prompt, shown.conclusion)
            steps.append(
                _text_step(policy, shown.state, list(dict.fromkeys([shown.taken, *shown.actions])), 0, tokens)
            )
    return steps


def _text_step(
    policy: Policy, state: State, candidates: Sequence[Action], chosen: int, conclusion: Sequence[int]
) -> TextStep:
    return TextStep(
        len(state.steps),
        policy.vocabulary.encode(state_prompt(state)),
        [policy.vocabulary.tokenizer.encode(_spelled(action)) for action in candidates],
        [[*(2 + premise for premise in action.premises), int(action.final)] for action in candidates],
        chosen,
        policy.vocabulary.encode(deduction_prompt(state, candidates[chosen])),
        list(conclusion),
    )


def stock_t5(policy: Policy, dtype: torch.dtype) -> Any:
    """A copy of the policy's T5, which transformers runs by its own code. The same weights are trainable.

    It has the fastest settings that transformers offers: the fused GELU, and on a CPU plain attention.
    """
    model = copy.deepcopy(policy.t5.model).to(dtype).eval()
    for module in model.modules():
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = ACT2FN["gelu_pytorch_tanh"]
        if hasattr(module, "config") and model.device.type == "cpu":
            module.config._attn_implementation = "eager"
    return model


def inputs(rows: Sequence[Tokens], model: Any) -> dict[str, Tensor]:
    ids, mask = pad(rows, model.device)
    return {"input_ids": ids, "attention_mask": mask.long()}


def length_of(targets: Sequence[Tokens]) -> dict[str, int]:
    """For `generate`, which runs until the longest row ends. This T5 was never taught to spell actions."""
    longest = max(map(len, targets))
    return {"min_new_tokens": longest, "max_new_tokens": longest}


def token_logps(model: Any, targets: Sequence[Tokens], **source: Any) -> Tensor:
    """[B, T], with zeros for padding."""
    labels, real = pad(targets, model.device)
    logits = model(**source, decoder_input_ids=model._shift_right(labels), use_cache=False).logits
    losses = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
    return -losses.view_as(labels) * real


def clipped_loss(logp: Tensor) -> Tensor:
    """PPO's loss at a ratio of 1. Its cost does not depend on the advantages."""
    return clipped_surrogate(logp - logp.detach(), torch.ones_like(logp), 0.2).mean()


def _spelled(action: Action) -> str:
    return f"{' & '.join(f'sent{n + 1}' for n in action.premises)} -> {'end' if action.final else 'step'}"
