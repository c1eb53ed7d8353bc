"""Settings of the engine, of supervised training and of PPO."""

from dataclasses import dataclass

from entailment.errors import require
from entailment.settings import setting


@dataclass(kw_only=True)
class EngineConfig:
    rate: float = 7e-4
    head_rate: float = 3e-3
    """The learning rate of the parameters that have no pretraining."""
    weight_decay: float = 0.0
    gradient_clip: float = 1.0
    batch_size: int = 16
    """Samples for each optimizer step."""
    token_budget: int = setting(4096, operational=True)
    """Padded tokens in one backward pass. It bounds memory, and changes results only by rounding."""
    zero: int = 0
    """DeepSpeed's ZeRO stage. 1 shards the optimizer between learners, 2 also gradients, 3 also weights."""

    def __post_init__(self) -> None:
        require(min(self.rate, self.head_rate, self.weight_decay) >= 0, "Rates must not be negative.")
        require(min(self.batch_size, self.token_budget) > 0, "batch_size and token_budget must be positive.")
        require(self.zero in range(4), "zero must be 0, 1, 2 or 3.")

    def rate_of(self, parameter: str) -> float:
        return self.head_rate if parameter.startswith("heads.") else self.rate


@dataclass(kw_only=True)
class FitConfig(EngineConfig):
    epochs: int = 4
    warmup: float = 0.05
    """Share of the steps in which the rate rises. It then falls linearly to zero."""
    checkpoint_seconds: float = setting(300, operational=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.zero < 2, "Supervised training runs in one process, so its zero must be 0 or 1.")
        require(self.epochs >= 0, "epochs must not be negative.")
        require(0 <= self.warmup < 1, "warmup must be at least 0 and below 1.")


@dataclass(kw_only=True)
class PpoConfig(EngineConfig):
    updates: int = 24
    problems: int = 32
    """How many training problems each update draws."""
    episodes: int = 4
    """How many episodes are sampled for each of those problems."""
    epochs: int = 2
    """Passes over each update's episodes."""
    rate: float = 1e-5
    head_rate: float = 1e-4
    critic_rate: float = 3e-3
    batch_size: int = 64
    critic_updates: int = 1
    """The first updates fit only the value head, so that the policy never follows an untrained one."""
    gamma: float = 1.0
    gae_lambda: float = 0.9
    """0 gives NLDR's Eq. 9."""
    successor: str = "time"
    """What follows a step: the next in `time`, or the steps that are its `parent` in the tree."""
    center: bool = True
    """Compare the actions taken from one state with each other, and scale advantages to unit variance."""
    baseline: str = setting("critic", unless_default=True)
    """Or `group`: an episode's return is compared with those of its problem's other episodes."""
    separate: bool = setting(False, unless_default=True)
    """A conclusion's words are compared with others from the same premises, and not credited for those."""
    quality: float = setting(0.5, unless_default=True)
    """Weight of a step's own quality in its advantage, if the reward gives one."""
    clip: float = 0.2
    entropy: float = 0.0
    kl: float = 0.1
    """Weight of the divergence from the warm start."""
    supervised: float = 0.1
    """Weight of the warm start's loss on the same problems."""
    checkpoint_seconds: float = setting(300, operational=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            min(self.problems, self.episodes, self.epochs) > 0,
            "ppo.problems, episodes and epochs must be positive.",
        )
        for name in (
            "updates",
            "critic_updates",
            "critic_rate",
            "quality",
            "clip",
            "entropy",
            "kl",
            "supervised",
        ):
            require(getattr(self, name) >= 0, f"ppo.{name} must not be negative.")
        require(
            0 <= self.gamma <= 1 and 0 <= self.gae_lambda <= 1, "ppo.gamma and gae_lambda must be in [0, 1]."
        )
        require(self.successor in ("time", "parent"), "ppo.successor must be time or parent.")
        require(self.baseline in ("critic", "group"), "ppo.baseline must be critic or group.")
        require(
            self.baseline == "critic" or self.episodes > 1, "ppo.baseline=group needs ppo.episodes above 1."
        )
        require(self.center or not self.separate, "ppo.separate needs ppo.center.")

    def rate_of(self, parameter: str) -> float:
        return self.critic_rate if parameter.startswith("critic.") else super().rate_of(parameter)
