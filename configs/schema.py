"""Every setting of the Hydra commands. Each section belongs to a component, which holds its defaults."""

# ruff: noqa: RUF009 (`setting` returns a dataclass field)

from dataclasses import dataclass, field
from typing import Any

from actors.config import RolloutConfig
from cluster.config import ClusterConfig, WorkersConfig
from entailment.config import DataConfig, ScoringConfig
from entailment.errors import require
from entailment.settings import Marks, require_local, setting
from learner.config import FitConfig, PpoConfig
from policy.config import PolicyConfig
from retrieval.config import RetrieverConfig
from reward_servers.fitting.config import MonotonicityFitConfig, RelationFitConfig
from reward_servers.model_config import ModelsConfig
from reward_servers.serving.config import ClientConfig, ServerConfig
from search.controller.config import ControllerConfig
from verifier.config import VerifierConfig

ARGUMENTS = {
    **dict.fromkeys(("folder", "data"), Marks(folder=True)),
    **dict.fromkeys(("token_budget", "checkpoint_seconds", "*_threads"), Marks(operational=True)),
}
"""The arguments of a reward or a search have no fields here to mark, so they are marked by name."""


@dataclass(kw_only=True)
class EvaluationConfig:
    every: int = 8
    """Updates between evaluations on dev. The warm start and the last update always have one."""
    probe: int = 288
    """Training problems on which each evaluation measures the return."""

    def __post_init__(self) -> None:
        require(min(self.every, self.probe) > 0, "evaluation.every and evaluation.probe must be positive.")


@dataclass(kw_only=True)
class Config:
    run_dir: str | None = None
    """By default a folder in `runs/` named for the settings, so that repeating a command resumes it."""
    seed: int = setting(0, stages=("warm_start", "relation", "monotonicity"))
    model: str | None = setting(None, ships="policy", shipped_by_default=True)
    """The policy's folder, for `evaluate` and `fit controller`. By default the one that ships."""
    follow: str | None = None
    """For `evaluate`, in place of `model`: a training run, whose checkpoints are searched as they come."""
    data: DataConfig = setting(DataConfig, stages=("warm_start",))
    scoring: ScoringConfig = field(default_factory=ScoringConfig)
    policy: PolicyConfig = setting(PolicyConfig, stages=("warm_start",))
    warm_start: FitConfig = setting(FitConfig, stages=("warm_start",))
    rollout: RolloutConfig = field(default_factory=RolloutConfig)
    reward: dict[str, Any] = field(default_factory=dict)
    """A `_target_` and its arguments."""
    ppo: PpoConfig = field(default_factory=PpoConfig)
    evaluation: EvaluationConfig = field(default_factory=EvaluationConfig)
    cluster: ClusterConfig = field(default_factory=ClusterConfig)
    models: ModelsConfig = field(default_factory=ModelsConfig)
    server: ServerConfig = setting(ServerConfig, operational=True)
    client: ClientConfig = setting(ClientConfig, operational=True)
    relation: RelationFitConfig = setting(RelationFitConfig, stages=("relation",))
    relation_training: FitConfig = setting(FitConfig, stages=("relation",))
    monotonicity: MonotonicityFitConfig = setting(MonotonicityFitConfig, stages=("monotonicity",))
    monotonicity_training: FitConfig = setting(FitConfig, stages=("monotonicity",))
    search: dict[str, Any] = field(default_factory=dict)
    """A `_target_` and its arguments."""
    workers: WorkersConfig = setting(WorkersConfig, operational=True)
    controller: ControllerConfig = field(default_factory=ControllerConfig)
    controller_training: FitConfig = field(default_factory=FitConfig)
    retriever: RetrieverConfig = field(default_factory=RetrieverConfig)
    retriever_training: FitConfig = field(default_factory=FitConfig)
    verifier: VerifierConfig = field(default_factory=VerifierConfig)
    verifier_training: FitConfig = field(default_factory=FitConfig)
    overrides: list[str] = field(default_factory=list)
    """The overrides as the user typed them, which name a run in reports. Loading sets this."""
    label: str = ""
    """What sets a run apart from the others in its `run_dir`. A sweep sets this."""

    def __post_init__(self) -> None:
        require_local(self.run_dir, "run_dir")
