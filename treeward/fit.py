"""`treeward fit PART`: supervised training of one model, in this process."""

import json

from configs.schema import Config
from treeward.console import note
from treeward.results import publish, solve_with
from treeward.run_folder import open_run
from treeward.score import load_similarity


def run(part: str, config: Config) -> None:
    if part == "policy":
        return _fit_policy(config)
    with open_run(f"fit {part}", config, (part, f"{part}_training")) as folder:
        from treeward.stages import fit_classifier

        print(json.dumps(fit_classifier(part, config, folder, folder / "model"), indent=2))
        note(f"Use it with models.{part}={folder / 'model'}")
    return None


def _fit_policy(config: Config) -> None:
    train, final = config.data.load("train"), config.data.load(config.data.split)
    sections = ("data", "scoring", "policy", "warm_start", "rollout")
    with open_run("fit policy", config, sections, train.files) as folder:
        similarity = load_similarity(config.scoring)
        from treeward.stages import warm_start

        warm_start(config, train.problems, final.problems, folder, folder / "model")
        publish(folder, final, similarity, solve_with(folder / "model", final, config))
