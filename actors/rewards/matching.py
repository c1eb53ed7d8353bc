"""Which gold step, if any, each predicted step repeats."""

from entailment.tree import Tree

UNALIGNED = -1


def match_steps(tree: Tree, gold: Tree, *, hindsight: bool = True) -> list[int | None]:
    """A step matches a gold step that has the same premises and is not yet taken.

    A conclusion stands for the gold one with exactly its leaves. The official scorer settles for the nearest,
    which would pay a policy for wrapping a fact in a step of its own. With `hindsight`, an unconnected step
    matches only one that is unconnected in the gold tree too, so guesses on the side earn nothing.
    """
    aligned = list(range(len(tree.facts)))
    matches: list[int | None] = []
    for index, step in enumerate(tree.steps):
        premises = tuple(sorted(aligned[premise] for premise in step.premises))
        equal = [
            number
            for number, theirs in enumerate(gold.steps)
            if theirs.premises == premises
            and (not hindsight or gold.connected[number] == tree.connected[index])
            and number not in matches
        ]
        match = max(equal, key=lambda number: gold.steps[number].conclusion == step.conclusion, default=None)
        matches.append(match)
        aligned.append(_stands_for(tree, index, gold, aligned) if match is None else len(gold.facts) + match)
    return matches


def _stands_for(tree: Tree, index: int, gold: Tree, aligned: list[int]) -> int:
    leaves = tree.leaves[len(tree.facts) + index]
    for premise in tree.steps[index].premises:
        if tree.leaves[premise] == leaves:  # the step adds nothing, and so changes nothing
            return aligned[premise]
    return gold.leaves.index(leaves) if leaves in gold.leaves else UNALIGNED
