"""From episodes to the steps that PPO learns from, each with its share of the credit."""

from collections.abc import Sequence
from statistics import fmean

from actors.episode import Episode
from learner.advantages import centred, generalised_advantages
from learner.config import PpoConfig
from learner.surrogate import Experience
from modeling.batching import grouped


def experiences(episodes: Sequence[Episode], config: PpoConfig) -> list[Experience]:
    """Each step of the episodes, with its advantages and the target for its value."""
    groups = grouped(episodes, lambda episode: episode.problem)
    means = {group[0].problem: fmean(episode.total for episode in group) for group in groups}
    if config.baseline == "group":
        episodes = [episode for group in groups if _varies(group) for episode in group] or groups[0]
    steps, gains, targets = [], [], []
    for episode in episodes:
        advantages = _against_critic(episode, config)
        for step, reward, advantage in zip(episode.transitions, episode.rewards, advantages, strict=True):
            gain = advantage if config.baseline == "critic" else episode.total - means[episode.problem]
            steps.append(step)
            gains.append(gain + config.quality * reward.quality)
            targets.append(step.value + advantage)
    choices = centred(gains, [step.state for step in steps]) if config.center else gains
    words = choices
    if config.separate:
        written = [number for number, step in enumerate(steps) if step.tokens]
        own = centred([gains[n] for n in written], [steps[n].prompt for n in written]) if written else []
        by_number = dict(zip(written, own, strict=True))
        words = [by_number.get(number, 0.0) for number in range(len(steps))]
    return list(map(Experience, steps, choices, words, targets))


def _varies(group: Sequence[Episode]) -> bool:
    """Whether any of its episodes or steps is better than another."""
    qualities = {round(reward.quality, 2) for episode in group for reward in episode.rewards}
    return len(qualities) > 1 or len({round(episode.total, 2) for episode in group}) > 1


def _against_critic(episode: Episode, config: PpoConfig) -> list[float]:
    count = len(episode.transitions)
    if config.successor == "parent":
        successors = [episode.tree.parents(t) for t in range(count)]
    else:
        successors = [[t + 1] if t + 1 < count else [] for t in range(count)]
    rewards, values = [one.value for one in episode.rewards], [one.value for one in episode.transitions]
    return generalised_advantages(rewards, values, successors, config.gamma, config.gae_lambda)
