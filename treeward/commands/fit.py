"""`treeward fit PART`: supervised training of one model, in this process."""

import json
from dataclasses import asdict
from pathlib import Path

from configs.job import Job
from entailment.coverage import coverage
from entailment.reading.steps import read_steps
from entailment.textfile import write_whole
from modeling.manifest import model_folder
from treeward.console import note
from treeward.reports.metric_tables import update_name
from treeward.runs.folder import open_run
from treeward.runs.scoring import Scorer
from treeward.runs.splits import RETRIEVAL, keep_results
from treeward.training.preflight import check_policy
from treeward.training.results import publish, solve_with


def run(job: Job) -> None:
    fits = {
        "fit policy": _fit_policy,
        "fit controller": _fit_controller,
        "fit retriever": _fit_retriever,
        "fit verifier": _fit_verifier,
        "fit relation": _fit_classifier,
        "fit monotonicity": _fit_classifier,
    }
    fits[job.command](job)


def _fit_classifier(job: Job) -> None:
    config, part = job.config, job.command.removeprefix("fit ")
    with open_run(job) as opened:
        folder = opened.folder
        from treeward.training.stages import fit_classifier

        print(json.dumps(fit_classifier(part, config, folder, folder / "model"), indent=2))
        note(f"Use it with models.{part}={folder / 'model'}")


def _fit_policy(job: Job) -> None:
    config = job.config
    train, final = (
        config.data.load_training().with_trees("the warm start"),
        config.data.load(config.data.split),
    )
    with open_run(
        job, train.files, check=lambda folder: check_policy(config.policy, folder / "model")
    ) as opened:
        folder, scorer = opened.folder, Scorer(config.scoring, config.policy.device)
        from treeward.training.stages import warm_start

        warm_start(config, train.problems, final.problems, folder, folder / "model")
        publish(opened, final, scorer, solve_with(folder / "model", final, config), update_name(0), None)


def _fit_controller(job: Job) -> None:
    config = job.config
    policy = model_folder(config.model, "model", "policy")
    train = config.data.load_training().with_trees("the controller")
    with open_run(job, train.files) as opened:
        folder = opened.folder
        from treeward.training.stages import fit_controller

        fit_controller(config, policy, train.problems, folder, folder / "model")
        note(f"Use it with controller.folder={folder / 'model'}")


def _fit_verifier(job: Job) -> None:
    config = job.config
    train, files = (
        config.data.load_training().with_trees("the verifier"),
        [Path(one).expanduser() for one in [config.verifier.steps] if one],
    )
    rows = [row for path in files for row in read_steps(path)]
    written, wrong = (
        [step for step, row in rows if bool(row.get("valid", True)) is side] for side in (True, False)
    )
    with open_run(job, [*train.files, *files]) as opened:
        folder = opened.folder
        from treeward.training.verifier_stages import fit_verifier

        fit_verifier(config, train.problems, written, wrong, folder, folder / "model")
        note(f"Use it with treeward prove --verifier {folder / 'model'}")


def _fit_retriever(job: Job) -> None:
    config, data = job.config, job.config.data
    train, final = data.load_training().with_trees("the retriever"), data.load(data.split)
    final.require_trees("the retriever's table")
    corpus = data.load_corpus()
    with open_run(job, train.files, corpus) as opened:
        folder = opened.folder
        from modeling.hardware import Hardware
        from retrieval.index import Index
        from retrieval.ranking import Ranker
        from retrieval.retriever import Retriever
        from treeward.training.stages import fit_retriever

        fit_retriever(config, train.problems, corpus, folder, folder / "model")
        hypotheses, figures = [row.hypothesis for row in final.given], {}
        for name, source in (("untrained", config.retriever.model), ("trained", str(folder / "model"))):
            retriever = Retriever.load(source, Hardware.choose(config.policy.device, config.policy.precision))
            found = Ranker(retriever, Index.of(corpus, retriever)).top(hypotheses, config.retriever.facts)
            figures[name] = asdict(coverage(found, final.gold))
        text = json.dumps({"split": final.name, "facts": config.retriever.facts, **figures}, indent=2)
        write_whole(folder / RETRIEVAL, text)
        keep_results(folder, final.name)
        print(text)
        note(f"Use it with retriever.folder={folder / 'model'}")
