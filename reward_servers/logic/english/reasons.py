"""What a fallacy takes for granted, in one sentence."""

from entailment.formal.formula import Comparison, ForAll, Formula, Implies
from entailment.formal.structure import applications, leaves
from reward_servers.logic.english.argument import Argument
from reward_servers.logic.english.display import shown


def missing(argument: Argument) -> str:
    *premises, conclusion = argument.readings
    given = {symbol for reading in premises for symbol in (*reading.predicates, *reading.names)}
    if new := [symbol for symbol in (*conclusion.predicates, *conclusion.names) if symbol not in given]:
        return f'No premise speaks of "{new[0].replace(" _", "")}".'
    claimed = _claimed(conclusion.formula)
    rules = [rule for reading in premises if (rule := _rule(reading.formula))]
    for rule in rules:
        if claimed & _signed(rule.consequence):
            return f"The premises do not show that the rule's condition is met here: {shown(rule.condition)}."
    for rule in rules:
        if claimed & _signed(rule.condition):
            return f"The premises give {shown(rule)}, but not the reverse."
        if claimed & _signed(rule.consequence, False):
            return f"No premise says what holds when the rule's condition fails: {shown(rule.condition)}."
    if any(isinstance(leaf, Comparison) for leaf, _ in leaves(conclusion.formula)):
        return f"The comparisons in the premises do not give {conclusion.text}."
    return f"The premises can all be true without {conclusion.text}."


def _rule(formula: Formula) -> Implies | None:
    while isinstance(formula, ForAll):
        formula = formula.body
    return formula if isinstance(formula, Implies) else None


def _claimed(formula: Formula) -> set[tuple[str, bool]]:
    rule = _rule(formula)
    return _signed(rule.consequence if rule else formula)


def _signed(formula: Formula, positive: bool = True) -> set[tuple[str, bool]]:
    return {(name, sign) for leaf, sign in leaves(formula, positive) for name, _ in applications(leaf)}
