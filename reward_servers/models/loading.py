"""From a role and its configuration to a model in this process."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

from modeling.hardware import Hardware
from modeling.manifest import model_folder
from reward_servers.model_config import ModelsConfig
from reward_servers.models.chunker import LanguageModelChunker, RuleChunker
from reward_servers.models.entailment import EntailmentModel
from reward_servers.models.judge import Judge
from reward_servers.models.monotonicity import MonotonicityModel
from reward_servers.models.nli import NliModel
from reward_servers.models.relation import RelationModel
from reward_servers.models.similarity import BleurtSimilarity, PhraseEmbedder
from reward_servers.roles import Models, Question, Role, RoleModel

REMEMBERED_ANSWERS = 10_000
TOKEN_BUDGETS = {"cpu": 384, "cuda": 2048}
"""A CPU is fastest while a batch fits its cache."""
STEP_TOKENS = 1024
"""Steps are several times as long as phrases, and need larger batches to fill the matrix products."""


def load_model(role: Role, config: ModelsConfig) -> RoleModel:
    hardware = Hardware.choose(config.device, config.precision)
    budget = config.token_budget or TOKEN_BUDGETS[hardware.device.type]
    match Role(role):
        case Role.CHUNKER if config.chunker == "rules":
            return RuleChunker()
        case Role.CHUNKER:
            return LanguageModelChunker(config.chunker, hardware, budget)
        case Role.ALIGNMENT:
            return PhraseEmbedder(config.alignment, hardware, budget)
        case Role.RELATION:
            return RelationModel.load(config.relation, hardware, budget)
        case Role.MONOTONICITY:
            return MonotonicityModel.load(config.monotonicity, hardware, budget)
        case Role.NLI:
            return NliModel(config.nli, hardware, budget)
        case Role.JUDGE:
            return Judge(config.judge, hardware, budget, config.judge_thinking_tokens)
        case Role.SIMILARITY:
            return BleurtSimilarity(config.similarity, config.device)
        case Role.VERIFIER:
            from reward_servers.models.verifier import StepVerifier  # the other roles need no solver

            folder = model_folder(config.verifier, "models.verifier", "verifier")
            budget = config.token_budget or max(budget, STEP_TOKENS)
            return StepVerifier(EntailmentModel.load(str(folder), hardware, budget))


class LocalModels(Models):
    """Loads each role when it is first asked, and remembers recent answers. Threads take turns."""

    def __init__(self, config: ModelsConfig) -> None:
        self._config = config
        self._models: dict[Role, RoleModel] = {}
        self._answers: OrderedDict[tuple[Role, Question], Any] = OrderedDict()
        self._lock = threading.Lock()

    def ask(self, role: Role, questions: Sequence[Question]) -> list[Any]:
        keys = [(role, tuple(question)) for question in questions]
        with self._lock:
            if new := [key for key in dict.fromkeys(keys) if key not in self._answers]:
                if role not in self._models:
                    self._models[role] = load_model(role, self._config)
                answers = self._models[role]([question for _, question in new])
                self._answers.update(zip(new, answers, strict=True))
            for key in keys:
                self._answers.move_to_end(key)
            result = [self._answers[key] for key in keys]
            while len(self._answers) > REMEMBERED_ANSWERS:
                self._answers.popitem(last=False)
            return result
