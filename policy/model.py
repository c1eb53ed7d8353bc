"""The policy: one T5 that chooses premises, writes conclusions and values states."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from entailment.state import Action, State
from modeling.adapters import add_lora
from modeling.batching import grouped, groups_by_token_budget, map_in_batches, regrouped, send
from modeling.hardware import Hardware
from modeling.lexicon import Lexicon
from policy.actions import Candidate, Logits, log_probabilities, top_actions
from policy.config import Architecture
from policy.critic import Critic
from policy.lexical.overlap import OverlapScorer, read_words
from policy.lexical.pairs import PairScorer
from policy.lexical.precedents import Precedents
from policy.rules import Rules
from policy.t5.network import T5
from policy.t5.pointer import Pointer
from policy.t5.problems import EncodedProblems
from policy.t5.set_pointer import SetPointer
from policy.t5.text import Prompt, Vocabulary, state_prompt
from policy.t5.writer import Writer, Written

SCORER_KEY = "heads"
"""The overlap scorer's name among the weights. Stored models and checkpoints use it, so it cannot change."""
LORA_TARGETS = ("q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo")
INFERENCE_TOKENS = {"cpu": 4096, "cuda": 65536}
STEP_TOKENS = 64
"""About what a step adds: its conclusion, and the prompt that this is written from."""
KEPT_TOKENS = {"cpu": 65536, "cuda": 131072}
"""The keys and values of at most so many tokens are kept from one step to the next."""


@dataclass(frozen=True)
class Proposal:
    candidates: list[Candidate]
    value: float


class Assessment(NamedTuple):
    logp: Tensor  # [B, K]
    value: Tensor  # [B]


class Policy(nn.Module):
    def __init__(
        self, t5: Any, tokenizer: Any, lexicon: Lexicon, architecture: Architecture, hardware: Hardware
    ) -> None:
        super().__init__()
        self.trust = 1.0
        """The weight of T5's logits for premises, beside the overlap scorer's."""
        self.architecture, self.lexicon, self.hardware = architecture, lexicon, hardware
        self.token_budget = INFERENCE_TOKENS[hardware.device.type]
        self.t5 = T5(t5, hardware.dtype)
        if architecture.lora_rank:
            add_lora(t5, architecture.lora_rank, LORA_TARGETS)
        elif not architecture.tune_embeddings:
            for module in (t5.lm_head, *(m for m in t5.modules() if isinstance(m, nn.Embedding))):
                module.requires_grad_(False)
        width = t5.config.d_model
        self.pointer: Pointer | SetPointer | None = None
        if architecture.pointer and architecture.encode_once:
            self.pointer = SetPointer(width)
        elif architecture.pointer:
            self.pointer = Pointer(width, t5.shared.weight.std().item())
        self.register_module(SCORER_KEY, OverlapScorer() if architecture.overlap else None)
        self.critic = Critic(width if architecture.pointer else 0)
        self.to(hardware.device).eval()
        self.vocabulary = Vocabulary(tokenizer)
        self.writer = Writer(self.t5, self.vocabulary, architecture.copy_words)
        self._kept: EncodedProblems | None = None
        self._turn = threading.Lock()
        """Threads take turns, since the kept problems and the writer's graph are shared."""

    @property
    def overlap_scorer(self) -> OverlapScorer | None:
        return getattr(self, SCORER_KEY)

    def for_inference(self) -> "Policy":
        """Fix T5's matrices as the learner casts them for each pass. Repeat this after changing a weight."""
        for module in self.t5.modules():
            if isinstance(module, nn.Linear) and module.weight is not self.t5.model.shared.weight:
                module.weight.data = module.weight.data.to(self.hardware.dtype)
        self.t5.linears.freeze()
        self._kept = None
        return self.eval()

    def remember(self, precedents: Precedents) -> None:
        """Give the overlap scorer these precedents to read. It keeps the weights that it has learned."""
        assert self.overlap_scorer
        scorer = PairScorer(precedents).to(self.hardware.device).train(self.training)
        scorer.load_state_dict(self.overlap_scorer.state_dict(), strict=False)
        self.register_module(SCORER_KEY, scorer)

    @property
    def precedents(self) -> Precedents | None:
        return self.overlap_scorer.precedents if isinstance(self.overlap_scorer, PairScorer) else None

    def length(self, prompt: Prompt) -> int:
        return 1 + sum(map(len, map(self.vocabulary.tokens, prompt)))

    def group(self, state: State) -> State:
        """The same for states that share an encoding."""
        return state.start if self.architecture.encode_once else state

    def group_tokens(self, state: State) -> int:
        """The length of the encoding that it shares."""
        return self.length(state_prompt(self.group(state)))

    def assess(self, states: Sequence[State], actions: Sequence[Sequence[Action]]) -> Assessment:
        """The log-probabilities of each state's actions, and its value. Equal rows are computed once."""
        rows = [(state, tuple(own)) for state, own in zip(states, actions, strict=True)]
        distinct = {row: index for index, row in enumerate(dict.fromkeys(rows))}
        own = [state for state, _ in distinct]
        encoded = _EncodedStates(self, own, self._read(own, None))
        logp, openings = log_probabilities(encoded, encoded.rules, [taken for _, taken in distinct])
        index = send([distinct[row] for row in rows], logp.device)
        return Assessment(logp[index], encoded.values(openings)[index])

    def token_logps(
        self, prompts: Sequence[Prompt], targets: Sequence[tuple[int, ...]], temperature: float = 1.0
    ) -> Tensor:
        """[B, T]: the log-probability of each target's tokens, then zeros. Equal rows are computed once."""
        rows = list(zip(prompts, targets, strict=True))
        if not (distinct := [(prompt, target) for prompt, target in dict.fromkeys(rows) if target]):
            return torch.zeros(len(rows), 0, device=self.hardware.device)
        flat = self.writer.log_probabilities(distinct, temperature)
        starts = dict(zip(distinct, accumulate((len(own) for _, own in distinct), initial=0), strict=False))
        return regrouped(flat, [starts.get(row, 0) for row in rows], list(map(len, targets)), 0.0)

    @torch.no_grad()
    def propose(self, states: Sequence[State], k: int) -> list[Proposal]:
        """The top k actions and the value of each state, from one encoder pass for each distinct one."""

        def search(batch: list[State]) -> list[Proposal]:
            encoded = _EncodedStates(self, batch, problems)
            found, openings = top_actions(encoded, encoded.rules, k)
            return list(map(Proposal, found, encoded.values(openings).tolist()))

        by_state: dict[State, Proposal] = {}
        with self._turn, self.t5.linears.kept():
            for part in self._in_parts(dict.fromkeys(states)):
                if self._kept and not self._kept.continues(part):
                    self._kept = None
                problems = self._read(part, self._kept)
                # Weights that are fixed give the same keys and values in the next step.
                self._kept = problems if self.t5.linears.frozen else None
                lengths = [self.length(state_prompt(state)) for state in part]
                by_state.update(
                    zip(part, map_in_batches(search, part, lengths, self.token_budget), strict=True)
                )
        return [by_state[state] for state in states]

    def _read(self, states: Sequence[State], problems: EncodedProblems | None) -> EncodedProblems | None:
        for start in dict.fromkeys(state.start for state in states):
            self.vocabulary.check_fits(start)
        if not (self.trust and isinstance(self.pointer, SetPointer)):
            return None
        problems = problems or EncodedProblems(self.t5, self.vocabulary, states, self.token_budget)
        problems.read(states)
        return problems

    def _in_parts(self, states: Iterable[State]) -> list[list[State]]:
        """The states, with those of one problem together, in parts whose problems can all be kept."""
        groups = grouped(states, lambda state: state.start)
        budget = KEPT_TOKENS[self.hardware.device.type]
        return groups_by_token_budget(groups, lambda state: self.length(state_prompt(state.start)), budget)

    @torch.no_grad()
    def write(
        self, prompts: Sequence[Prompt], temperature: float = 1.0, rng: torch.Generator | None = None
    ) -> list[Written]:
        """A sentence for each prompt: sampled with `rng`, greedy without one."""
        with self._turn, self.t5.linears.kept():
            return map_in_batches(
                lambda batch: self.writer.write(batch, temperature, rng),
                prompts,
                [self.length(prompt) for prompt in prompts],
                2 * self.token_budget,  # Reading the weights dominates decoding, so larger batches pay.
            )


class _EncodedStates:
    """A batch of states, encoded once, that scores any number of premise sets."""

    def __init__(self, policy: Policy, states: Sequence[State], problems: EncodedProblems | None) -> None:
        self.policy, self.states = policy, states
        self.rules = Rules(states, policy.hardware.device)
        self.summary = torch.zeros(len(states), policy.critic.width, device=policy.hardware.device)
        if policy.overlap_scorer:
            self.growth = policy.overlap_scorer.growth(
                states, read_words(states, policy.lexicon, self.rules.unused)
            )
        if problems and isinstance(policy.pointer, SetPointer):
            vectors = problems.vectors(states)
            self.summary, self.pointing = vectors[:, 0], policy.pointer.scorer(states, vectors)
        elif policy.trust and isinstance(policy.pointer, Pointer):
            self.summary, self.pointing = policy.pointer.scorer(policy.t5, policy.vocabulary, states)

    def __call__(self, members: Tensor) -> Logits:
        policy, (size, queries, _) = self.policy, members.shape
        sets = send(members, policy.hardware.device)
        add, end = torch.zeros_like(sets), sets.new_zeros(size, queries, 3)
        if policy.pointer and policy.trust:
            add, end = (policy.trust * logits for logits in self.pointing(members))
        if policy.overlap_scorer:
            scores = self.growth(sets)
            add, end = add + scores[:, :, :-1, 0], end + scores[:, :, -1]
        return Logits(add, end)

    def values(self, openings: Tensor) -> Tensor:
        return self.policy.critic(self.states, self.summary, openings)
