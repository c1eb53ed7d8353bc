"""Natural logic over several premises: one is edited into the conclusion, as the others license."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entailment.inference import Inference
from reward_servers.logic.licences import Rewrite, rewrites
from reward_servers.logic.proof import JudgedEdit, Proof
from reward_servers.logic.relations import certain
from reward_servers.natural_logic import best_proof, edit_scripts
from reward_servers.roles import Models, Role


class LicensedProof(NamedTuple):
    start: int
    """The position of the premise that is edited."""
    proof: Proof


def prove_steps(models: Models, steps: Sequence[Inference]) -> list[LicensedProof]:
    """The best proof from any premise. What no licence covers is left to the prover for two sentences."""
    routes = {
        (step, start): rewrites(step.premises, start, step.conclusion)
        for step in steps
        for start in range(len(step.premises))
    }
    contexts = list(dict.fromkeys(rewrite.context for route in routes.values() for rewrite in route))
    polarities = dict(zip(contexts, models.ask(Role.MONOTONICITY, contexts), strict=True))
    remaining = [
        (" ".join(route[-1].result) if route else step.premises[start], step.conclusion)
        for (step, start), route in routes.items()
    ]
    proofs = {}
    for (key, route), scripts in zip(routes.items(), edit_scripts(models, remaining), strict=True):
        licensed = [_judged(rewrite, polarities[rewrite.context]) for rewrite in route]
        proofs[key] = LicensedProof(key[1], best_proof([licensed + script for script in scripts]))
    return [max((proofs[step, start] for start in range(len(step.premises))), key=_merit) for step in steps]


def _judged(rewrite: Rewrite, polarity: Sequence[float]) -> JudgedEdit:
    old, new, licence = " ".join(rewrite.old), " ".join(rewrite.new), rewrite.licence
    return JudgedEdit("substitute", old, new, certain(licence.relation), np.array(polarity), licence.premise)


def _merit(one: LicensedProof) -> tuple[bool, int, float]:
    """Of failed proofs, the one with most licences shows best where the step goes wrong."""
    proof = one.proof
    return proof.verdict == "valid", sum(step.licence is not None for step in proof.trace), proof.p_valid
