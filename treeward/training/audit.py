"""Generated problems have an exact checker, which shows whether the policy has learned to fool its reward."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from actors.episode import Episode
from entailment.errors import InputError
from entailment.generated.checker import Checker
from entailment.inference import inferences_of
from entailment.problem import Problem
from treeward.runs.log import Log
from verifier.step import THRESHOLD


def can_audit(problem: Problem) -> bool:
    """Whether it is one that this version of the generator makes."""
    try:
        return bool(Checker.of(problem))
    except InputError:
        return False


class Audit:
    def __init__(self, run: Path, update: int) -> None:
        self._fooling = Log(run / "fooling.jsonl", "ppo", update)

    def __call__(self, update: int, episodes: Sequence[Episode]) -> dict[str, float]:
        """The shares of trees that are `sound`, that the verifier `passed`, and that `fooled` it.

        A passed tree that the checker cannot read is neither sound nor counted as fooling. Steps that
        were passed wrongly are stored as `fit verifier` reads them.
        """
        problems = {episode.problem.id: episode.problem for episode in episodes}
        checkers = {name: Checker.of(problem) for name, problem in problems.items()}
        sound = [checkers[episode.problem.id].tree_is_sound(episode.tree) for episode in episodes]
        if not {"support", "p_valid"} <= episodes[0].rewards[-1].breakdown.keys():
            return {"sound": fmean(sound)}
        wrong = {
            step: None
            for episode in episodes
            for step, reward in zip(inferences_of(episode.tree), episode.rewards, strict=True)
            if reward.breakdown["p_valid"] >= THRESHOLD
            and checkers[episode.problem.id].verdict(*step) in ("invalid", "unknown")
        }
        self._fooling.add(update, (step._asdict() | {"valid": False} for step in wrong))
        passed = [episode.rewards[-1].breakdown["support"] > 0 for episode in episodes]
        fooled = (
            accepted and not wrong.keys().isdisjoint(inferences_of(episode.tree.pruned()))
            for accepted, episode in zip(passed, episodes, strict=True)
        )
        return {"sound": fmean(sound), "passed": fmean(passed), "fooled": fmean(fooled)}
