"""A checked step, as the terminal shows it."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from reward_servers.logic.proof import Proof
from reward_servers.logic.relations import Relation
from treeward.console import printable
from verifier.trace import TracedStep

COLOURS = {"valid": "green", "invalid": "red", "unknown": "yellow"}


def show(result: TracedStep) -> None:
    console, (premises, conclusion) = Console(markup=False, emoji=False, highlight=False), result.step
    labels = ["Premise:"] if len(premises) == 1 else [f"Premise {n}:" for n, _ in enumerate(premises, 1)]
    exact = result.decided_by == "logic"
    for number, (label, text) in enumerate(
        zip([*labels, "Conclusion:"], [*premises, conclusion], strict=True)
    ):
        console.print(f"{label:<11} {printable(text)}{'  (not needed)' if number in result.idle else ''}")
        if exact:
            console.print(f"{'':<11} {printable(result.decision.readings[number])}", style="dim")
    if len(premises) > 1:
        console.print(f"\nEdits of premise {result.edits.start + 1}:")
    console.print(_edits(result.edits.proof))
    if exact:
        console.print(printable(result.decision.reason))
    source = {"logic": ", by logic", "model": ", by the model"}.get(result.decided_by, "")
    console.print(
        f"{result.verdict} (p_valid {result.p_valid:.2f}{source})\n", style=f"bold {COLOURS[result.verdict]}"
    )


def _edits(proof: Proof) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("premise", "conclusion", "relation", "polarity", "projected", "state"):
        table.add_column(heading, overflow="fold", no_wrap=heading not in ("premise", "conclusion"))
    for step in proof.trace:
        relation, projected = (Relation[name.upper()].symbol for name in (step.relation, step.projected))
        grounds = (
            f"{step.relation} {step.p_relation:.2f}"
            if step.licence is None
            else f"by premise {step.licence + 1}"
        )
        table.add_row(
            Text(printable(step.premise) or "(inserted)"),
            Text(printable(step.conclusion) or "(deleted)"),
            relation if step.edit == "keep" else f"{relation} {grounds}",
            f"{step.polarity} {step.p_polarity:.2f}" if step.polarity else "",
            f"{projected} (moved)" if step.edit == "move" else projected,
            Text(step.state, COLOURS[step.state]),
            style="dim" if step.edit == "keep" else None,
        )
    return table
