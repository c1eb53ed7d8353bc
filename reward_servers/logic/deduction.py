"""Exact verdicts on steps whose English can be read into formulas. `docs/exact-reading.md` says which."""

from reward_servers.logic.english.decision import Decision, Outcome, decide
from reward_servers.logic.english.derivation import Derivation, derive
from reward_servers.logic.english.wording import denial_of

__all__ = ["Decision", "Derivation", "Outcome", "decide", "denial_of", "derive"]
