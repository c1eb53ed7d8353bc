"""A table of figures, in each format that a paper or a notebook needs."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from entailment.textfile import write_whole

Cell = str | int | float
"""A float is a percentage."""

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
)


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[Cell]]
    """Each row begins with its name."""
    notes: list[str]

    @property
    def cells(self) -> list[list[str]]:
        return [
            [f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in self.rows
        ]

    def markdown(self) -> str:
        """Aligned, so that it reads in a terminal and pastes into a document."""
        cells = [[cell.replace("|", r"\|") for cell in row] for row in self.cells]
        widths = [max(3, *map(len, column)) for column in zip(self.header, *cells, strict=True)]
        rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        lines = [
            f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:], strict=False)])} |"
            for first, *rest in (self.header, rule, *cells)
        ]
        return "\n".join([self.title, "", *lines, "", *self.notes]).rstrip()

    def latex(self) -> str:
        """It needs the booktabs package."""
        header, *rows = (
            " & ".join(cell.translate(LATEX) for cell in row) + r" \\" for row in (self.header, *self.cells)
        )
        columns = "l" + "r" * (len(self.header) - 1)
        tabular = [
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
        ]
        caption = rf"\caption{{{self.title.translate(LATEX)}}}"
        return "\n".join(
            [r"\begin{table*}", r"\centering", *tabular, r"\end{tabular}", caption, r"\end{table*}"]
        )

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(["row", *self.header[1:]], row, strict=True)) for row in self.rows]

    def described(self) -> dict[str, object]:
        return {"title": self.title, "rows": self.records(), "notes": self.notes}


def markdown(tables: Sequence[Table]) -> str:
    return "\n\n".join(table.markdown() for table in tables)


def write_tables(folder: Path, tables: Sequence[Table]) -> None:
    write_whole(folder / "table.md", markdown(tables))
    write_whole(folder / "table.tex", "\n\n".join(table.latex() for table in tables))
    write_whole(folder / "table.json", json.dumps([table.described() for table in tables], indent=2))
    records = [
        {"table": one.title, **record, "row": _inert(str(record["row"]))}
        for one in tables
        for record in one.records()
    ]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({key: None for record in records for key in record}), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(records)
    write_whole(folder / "table.csv", text.getvalue())


def _inert(name: str) -> str:
    """A row is named for overrides such as `+reward.fee=2`, which a spreadsheet would run as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
