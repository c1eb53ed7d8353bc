"""`treeward fit PART`: supervised training of one model, in this process."""

import json
from dataclasses import asdict, replace

from configs.schema import Config
from entailment.coverage import coverage
from entailment.textfile import write_whole
from modeling.manifest import model_folder
from treeward.commands.score import load_similarity
from treeward.console import note
from treeward.runs.folder import HARDWARE, open_run
from treeward.training.preflight import check_policy
from treeward.training.results import publish, solve_with


def run(part: str, config: Config) -> None:
    if part in ("relation", "monotonicity"):
        _fit_classifier(part, config)
    else:
        fits = {
            "policy": _fit_policy,
            "controller": _fit_controller,
            "retriever": _fit_retriever,
            "verifier": _fit_verifier,
        }
        fits[part](config)


def _fit_classifier(part: str, config: Config) -> None:
    with open_run(f"fit {part}", config, (part, f"{part}_training")) as folder:
        from treeward.training.stages import fit_classifier

        print(json.dumps(fit_classifier(part, config, folder, folder / "model"), indent=2))
        note(f"Use it with models.{part}={folder / 'model'}")


def _fit_policy(config: Config) -> None:
    train, final = config.data.load_training(), config.data.load(config.data.split)
    sections = ("data", "scoring", "policy", "warm_start", "rollout")
    with open_run(
        "fit policy",
        config,
        sections,
        train.files,
        check=lambda run: check_policy(config.policy, run / "model"),
    ) as folder:
        similarity = load_similarity(config.scoring)
        from treeward.training.stages import warm_start

        warm_start(config, train.problems, final.problems, folder, folder / "model")
        publish(folder, config, final, similarity, solve_with(folder / "model", final, config))


def _fit_controller(config: Config) -> None:
    config = replace(config, model=config.model or "shipped")
    policy, train = model_folder(config.model, "model", "policy"), config.data.load_training()
    with open_run(
        "fit controller",
        config,
        ("data", "model", "controller", "controller_training", *HARDWARE),
        train.files,
    ) as folder:
        from treeward.training.stages import fit_controller

        fit_controller(config, policy, train.problems, folder, folder / "model")
        note(f"Use it with controller.folder={folder / 'model'}")


def _fit_verifier(config: Config) -> None:
    train = config.data.load_training()
    with open_run(
        "fit verifier", config, ("data", "verifier", "verifier_training", *HARDWARE), train.files
    ) as folder:
        from treeward.training.stages import fit_verifier

        fit_verifier(config, train.problems, folder, folder / "model")
        note(f"Use it with treeward prove --verifier {folder / 'model'}")


def _fit_retriever(config: Config) -> None:
    train, final, corpus = (
        config.data.load_training(),
        config.data.load(config.data.split),
        config.data.load_corpus(),
    )
    with open_run(
        "fit retriever", config, ("data", "retriever", "retriever_training", *HARDWARE), train.files, corpus
    ) as folder:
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
        write_whole(folder / "retriever.json", text)
        print(text)
        note(f"Use it with retriever.folder={folder / 'model'}")
