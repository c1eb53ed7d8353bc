"""`report.html` in a real browser."""

import json
import os
import shutil

import pytest
from selenium import webdriver

from entailment.config import ScoringConfig
from entailment.dataset import read_split
from entailment.official import Prediction, score
from treeward.commands.score import load_similarity
from treeward.reports.cases import cases_of
from treeward.reports.page import write_report

FACTS = ["a kestrel is a falcon", "falcons are birds", "birds lay eggs", "<script>document.title=1</script>"]
GOLD = "sent1 & sent2 -> int1: a kestrel is a bird; int1 & sent3 -> hypothesis;"
PREDICTED = {
    "all correct": GOLD,
    "missing facts": "sent1 & sent3 -> hypothesis;",
    "extra facts": GOLD.replace("sent3", "sent3 & sent4"),
    "wrong steps": "sent2 & sent3 -> int1: falcons lay eggs; int1 & sent1 -> hypothesis;",
    "wrong words": GOLD.replace("a kestrel is a bird", "some hawks fly"),
}
ENTRY = {"state": 1, "parent": 0, "held": True, "achievability": 0.5, "score": -1, "fate": "rolled back"}
QUIET = ("background-networking", "component-update", "sync", "quic", "gpu")


@pytest.fixture
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["--headless", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in [*flags, *(f"--disable-{name}" for name in QUIET), *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_problems_are_filtered_marked_and_traced(browser, tmp_path):
    rows = [
        {"id": kind, "hypothesis": "a kestrel lays eggs", "facts": FACTS, "proof": GOLD} for kind in PREDICTED
    ]
    (tmp_path / "dataset/task_2").mkdir(parents=True)
    (tmp_path / "dataset/task_2/dev.jsonl").write_text("\n".join(map(json.dumps, rows)))
    split, predictions = read_split(tmp_path, 2, "dev"), list(map(Prediction, PREDICTED.values()))
    metrics = score(predictions, split, load_similarity(ScoringConfig(similarity="token-f1")))
    write_report(tmp_path, [], cases_of(split, predictions, metrics, [[]] * 4 + [[[ENTRY]]]), traces=9)
    browser.get((tmp_path / "report.html").as_uri())

    def shown(selector, within=browser):
        return [one for one in within.find_elements("css selector", selector) if one.is_displayed()]

    assert browser.title.startswith("Treeward") and len(shown(".problem")) == 5
    assert not browser.find_elements("css selector", "script, link, [src]")
    wrong = {}
    for label in shown("nav label")[1:6]:
        label.click()
        (problem,), kind = shown(".problem"), label.text.removesuffix(" (1)")
        assert f"{kind}: {kind}" in problem.text
        problem.find_element("tag name", "summary").click()
        wrong[kind] = [one.text for one in shown(".tw-wrong", problem)]
    assert (
        wrong["all correct"] == wrong["wrong words"] == []
        and "falcons lay eggs wrong step" in wrong["wrong steps"]
    )
    assert "falcons are birds missed" in wrong["missing facts"]
    assert f"{FACTS[3]} not in the gold tree" in wrong["extra facts"]
    for summary in shown("details summary", problem)[1:]:
        summary.click()
    assert "hawks" in shown(".logic td")[0].text + shown(".logic table")[0].text and shown(".rolled")
