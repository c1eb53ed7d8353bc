"""Whether a subject with "a", or a plural with no determiner, speaks of every such thing or of some."""

from typing import Literal

from reward_servers.logic.english import nouns
from reward_servers.logic.english.lexicon import is_known, is_participle, lemmas, verb_of
from reward_servers.logic.english.scope import Scope
from reward_servers.logic.english.symbols import Unread, Words
from reward_servers.logic.english.verbs import verb_group
from reward_servers.logic.english.vocabulary import GRAMMAR, HEDGES, IN_TOTAL, OF_KINDS, PASSING_STATES

_WHEREABOUTS = [(word,) for word in ("here", "there", "outside", "down", "offline", "missing")]
"""Even of a plural, as in "servers are down", these are said of some."""


def force_of(
    article: str, noun: Words, said: Words, scope: Scope, plural: bool | None
) -> Literal["every", "some", "unclear"]:
    """Every kestrel in "a kestrel hunts", some in "a kestrel landed", and either in "a kestrel is ringed"."""
    is_singular = article == "a"
    is_of_kind = not OF_KINDS.isdisjoint(said[:3]) or not IN_TOTAL.isdisjoint(said)
    if is_of_kind or not HEDGES.isdisjoint(said) or (scope.is_hypothetical and is_singular):
        raise Unread
    verb, negated, _, rest = verb_group(said[said[0] in ("either", "neither", "both") :], plural)
    state = rest if verb.lemma == "be" else ()
    is_episode = verb.tense in ("did", "has", "had") or _is_ongoing(state)
    is_placed = "the" in state and state[0] in ("in", "on", "at", "near", "under", "behind")
    is_restricted = nouns.head_end(noun, scope) < len(noun) and "of" not in noun
    if is_restricted and not (is_singular and (is_episode or is_placed)):
        return "every"
    is_passing = not verb.modal and (_is_passing(state) if is_singular else state[:1] in _WHEREABOUTS)
    if is_singular and not negated and (is_episode or is_passing):
        return "some" if is_episode else "unclear"
    if is_episode or is_placed or is_passing or verb.modal in ("might", "could"):
        raise Unread
    return "every"


def _is_ongoing(state: Words) -> bool:
    if not state or not verb_of(state[0], "VBG") or "ADJ" in lemmas(state[0]):
        return False
    return len(state) == 1 or state[1] in GRAMMAR


def _is_passing(state: Words) -> bool:
    has_happened = len(state) == 1 and is_known(state[0]) and is_participle(state[0])
    return has_happened or not PASSING_STATES.isdisjoint(state[:1])
