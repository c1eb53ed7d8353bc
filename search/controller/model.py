"""One encoder pass over a state gives the scores of its facts, of its steps and of the state itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from entailment.state import State
from modeling.batching import pad, send, sum_parts
from modeling.hardware import Hardware
from modeling.lexicon import Lexicon
from policy.lexical.overlap import OverlapScorer, read_words
from policy.t5.network import MASKED
from search.branch import Kind, Move
from search.controller.tokens import MARKS, Reader

WIDTH = 128
INFERENCE_TOKENS = {"cpu": 1024, "cuda": 65536}


@dataclass(frozen=True)
class Shape:
    """The settings that are stored with a controller, and cannot change once it is trained."""

    overlap: bool
    hypothesis_aware: bool
    knows_distractors: bool


class Scores(NamedTuple):
    facts: Tensor  # [B, N], logits that a sentence belongs in the tree
    moves: Tensor  # [B, N, N, 2], log-probabilities, laid out as `place` says
    achievability: Tensor  # [B], logits (Eq. 7)
    state: Tensor  # [B], logits (Eq. 9)


def place(move: Move) -> tuple[int, int, int]:
    """A move's index in `Scores.moves`. An abduction has one premise, so it lies on the diagonal."""
    return move.premises[0], move.premises[-1], int(move.kind is Kind.FINISH)


def move_at(first: int, second: int, finishes: int) -> Move:
    return Move((first,), Kind.ABDUCE) if first == second else Move((first, second), Kind(finishes))


class Controller(nn.Module):
    def __init__(
        self, encoder: Any, tokenizer: Any, lexicon: Lexicon, shape: Shape, hardware: Hardware
    ) -> None:
        super().__init__()
        self.encoder, self.lexicon, self.shape, self.hardware = encoder, lexicon, shape, hardware
        self.reader = Reader(tokenizer, shape.overlap)
        self.token_budget = INFERENCE_TOKENS[hardware.device.type]
        words, width = encoder.get_input_embeddings().requires_grad_(False), encoder.config.hidden_size
        self.heads = nn.ModuleDict(
            {
                "marks": _zeros(MARKS, words.embedding_dim),
                "modes": _zeros(4, words.embedding_dim),
                "deduction": _head(3 * width, 2),
                "abduction": _head(2 * width, 1),
                "fact": _head(2 * width, 1),
                "achievability": _head(width, 1),
                "state": _head(width, 1),
            }
            | ({"step_words": OverlapScorer(), "state_words": OverlapScorer()} if shape.overlap else {})
        )
        self.to(hardware.device).eval()

    def forward(self, views: Sequence[State]) -> Scores:
        heads, (vectors, present) = self.heads, self._encode(views)
        whole, target, sentences = vectors[:, 0], vectors[:, 1:2], vectors[:, 2:]
        size, count = present.shape
        first, second = torch.triu_indices(count, count, 1, device=present.device)
        one, other = sentences[:, first], sentences[:, second]
        aim = target.expand_as(one) * self.shape.hypothesis_aware
        # A sum and a product make the pair's score the same in either order.
        pairs = heads["deduction"](torch.cat([aim, one + other, one * other], -1))
        with_target = torch.cat([target.expand_as(sentences), sentences], -1)
        singles = torch.cat([heads["abduction"](with_target), heads["fact"](with_target)], -1)
        states = torch.cat([heads["achievability"](whole), heads["state"](whole)], -1)
        if self.shape.overlap:
            words, alone = read_words(views, self.lexicon, present), torch.eye(count, device=present.device)
            sets = torch.cat([alone, alone[first] + alone[second]]).expand(size, -1, -1)
            shared = heads["step_words"](words, sets)[..., :2]
            singles, pairs = singles + shared[:, :count], pairs + shared[:, count:]
            done = send([[int(view.done)] for view in views], present.device)
            states = states + heads["state_words"](words, present[:, None].float())[:, 0].gather(1, done)

        several = present.sum(1, keepdim=True) > 2
        may_finish = ~(several & send([[view.exhaustive] for view in views], present.device))
        legal = torch.stack([present[:, second] & several, present[:, second] & may_finish], -1)
        moves = pairs.new_full((size, count, count, 2), MASKED)
        moves[:, first, second] = pairs.masked_fill(~legal, MASKED)
        moves[..., 0].diagonal(dim1=1, dim2=2).copy_(
            singles[..., 0].masked_fill(~(present & several), MASKED)
        )
        logp = moves.flatten(1).log_softmax(1).view_as(moves).masked_fill(moves == MASKED, MASKED)
        return Scores(singles[..., 1], logp, states[:, 0], states[:, 1])

    def _encode(self, views: Sequence[State]) -> tuple[Tensor, Tensor]:
        """The means of [CLS], the target and each sentence [B, 2 + N, D], and the real sentences [B, N]."""
        device = self.hardware.device
        (ids, mask), (marks, _), (lengths, present) = (
            pad(rows, device) for rows in zip(*map(self.reader, views), strict=True)
        )
        modes = send([[2 * view.done + view.exhaustive] for view in views], device)
        inputs = (
            self.encoder.get_input_embeddings()(ids) + self.heads["marks"](marks) + self.heads["modes"](modes)
        )
        positions = torch.arange(ids.shape[1], device=device)
        with self.hardware.autocast():
            states = self.encoder(
                inputs_embeds=inputs,
                attention_mask=mask.long(),
                token_type_ids=torch.zeros_like(ids),
                # Positions start again where the encoder's run out, so that no sentence is cut off.
                position_ids=(positions % self.encoder.config.max_position_embeddings).expand_as(ids),
            ).last_hidden_state
        return F.layer_norm(sum_parts(states, lengths), states.shape[-1:]), present[:, 2:]


def _head(inputs: int, outputs: int) -> nn.Module:
    head = nn.Sequential(
        nn.Dropout(0.1), nn.Linear(inputs, WIDTH), nn.GELU(), last := nn.Linear(WIDTH, outputs)
    )
    nn.init.zeros_(last.weight)
    return head


def _zeros(count: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.zeros(count, width), freeze=False)
