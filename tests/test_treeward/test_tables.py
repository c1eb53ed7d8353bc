import csv
import json

from entailment.config import SAMPLE, ScoringConfig
from entailment.dataset import read_split
from entailment.metrics import Metrics, Score
from treeward.reports.metric_tables import Heading, interval_table, size_table
from treeward.reports.page import write_report
from treeward.reports.published import published_table
from treeward.reports.table import Table

RIGHT, WRONG = (Metrics.of(*[Score(value, value)] * 3) for value in (1.0, 0.0))
DEV = read_split(SAMPLE, 1, "dev")


def test_every_format_holds_the_same_figures_and_keeps_text_as_text(tmp_path):
    name = r"a_b|c, 5% <b>\d"
    write_report(tmp_path, [Table("T & U", ["", "Steps F1"], [[name, 57.26]], [])])
    assert r"| a_b\|c, 5% <b>\d |     57.3 |" in (tmp_path / "table.md").read_text()
    latex = (tmp_path / "table.tex").read_text()
    assert (
        r"a\_b\textbar{}c, 5\% \textless{}b\textgreater{}\textbackslash{}d & 57.3 \\" in latex
        and r"T \& U" in latex
    )
    assert list(csv.DictReader((tmp_path / "table.csv").open())) == [
        {"table": "T & U", "row": name, "Steps F1": "57.26"}
    ]
    assert json.loads((tmp_path / "table.json").read_text())[0]["rows"] == [{"row": name, "Steps F1": 57.26}]
    assert "&lt;b&gt;" in (tmp_path / "report.html").read_text()
    write_report(tmp_path, [Table("T", [""], [["=1+1"]], [])])
    assert "'=1+1" in (tmp_path / "table.csv").read_text()


def test_intervals_are_those_of_a_proportion():
    mean, low, high = (
        row[3] for row in interval_table(Heading.of(DEV, "bleurt"), "x", [RIGHT, WRONG] * 200).rows
    )
    assert mean == 50 and abs(low - 45.1) < 0.6 and abs(high - 54.9) < 0.6


def test_the_breakdown_counts_every_problem_under_its_gold_size():
    rows = size_table(DEV, [RIGHT if len(row.proof) == 2 else WRONG for row in DEV.gold]).rows
    assert sum(row[1] for row in rows) == len(DEV.gold)
    assert [row[0] for row in rows if row[2] == 100] == ["2"]


def test_published_figures_stand_only_where_they_are_comparable(real_data):
    test, bleurt = read_split(real_data / "entailmentbank", 1, "test"), ScoringConfig()
    rows = published_table(test, bleurt, "x", [RIGHT]).rows
    assert rows[-2] == ["NLDR (Shi et al.)", 100, 100, 71.7, 55.3, 73.3, 46.2, 42.6]
    assert published_table(test, ScoringConfig(similarity="token-f1"), "x", [RIGHT]).header[-1] == "Steps All"
    assert (
        published_table(test.head(339), bleurt, "x", [RIGHT])
        is published_table(DEV, bleurt, "x", [RIGHT])
        is None
    )
