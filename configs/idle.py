"""The settings that a job accepts by name, but that the command or another setting leaves without effect."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from functools import cache
from typing import NamedTuple

from cluster.ray_session import in_job
from configs.fields import flattened, is_setting, known_keys, within
from configs.job import Job
from configs.loading import copies_of, key_of, load_config
from configs.schema import Config
from entailment.errors import InputError
from modeling.manifest import locate, read_manifest
from policy.config import Architecture
from reward_servers.roles import Role
from search.strategies import Beam

UNREAD = "this command does not read it"


class Rule(NamedTuple):
    applies: object
    keys: Sequence[str]
    """Settings or whole sections."""
    reason: str


def idle_overrides(job: Job) -> dict[str, str]:
    """Each of the job's overrides that has no effect, with the reason."""
    idle = {}
    for override in job.config.overrides:
        keys = _keys_set_by(override, job)
        if keys and all(why_idle(job, key) for key in keys):
            copies = copies_of(key_of(override), job.config.overrides)
            if all(why_idle(job, key) for key in copies):
                idle[override] = str(why_idle(job, keys[0]))
    return idle


def why_idle(job: Job, key: str) -> str | None:
    if key == "run_dir" and not job.command.startswith("serve"):
        return None
    if not any(within(key, section) for section in job.sections):
        return UNREAD
    rules = (rule for rule in _rules(job) if rule.applies)
    return next((rule.reason for rule in rules if any(within(key, own) for own in rule.keys)), None)


def _keys_set_by(override: str, job: Job) -> list[str]:
    """A preset or a whole section sets many settings, and acts if any of them does."""
    key = key_of(override)
    if key == "scale":
        return []  # It describes the machine, so one value serves every command, whether it matters or not.
    if key in ("data", "reward", "search") and key in job.sections:
        return []  # The command reads the whole section, so the choice always matters.
    if key in ("experiment", "policy", "reward") and (changed := _changed_by(override)):
        return changed
    return [known for known in known_keys() if within(known, key)] or ([key] if is_setting(key) else [])


@cache
def _changed_by(preset: str) -> list[str]:
    try:
        default, own = (flattened(asdict(load_config(words))) for words in ([], [preset]))
    except InputError:  # It is a mapping that only makes sense beside the other overrides.
        return []
    return [key for key in own if key != "overrides" and own[key] != default.get(key)]


def _rules(job: Job) -> Iterator[Rule]:
    config, command = job.config, job.command
    yield from _data(command, config)
    for section in ("relation", "monotonicity", "controller", "retriever", "verifier"):
        untrained = not getattr(config, name := f"{section}_training").epochs
        yield Rule(untrained, _all_but(name, "epochs"), f"{name}.epochs is 0")
    no_stop_rule = config.rollout.stop_similarity is None
    yield Rule(no_stop_rule, ["rollout.stop_measure"], "rollout.stop_similarity is not set")
    yield Rule(not (job.ray_address or in_job()), ["cluster.autoscale"], "no cluster is joined")
    if command in ("train", "fit policy"):
        yield from _warm_start(config)
    match command.split():
        case ["train"]:
            yield from _train(job)
        case ["evaluate"]:
            yield from _evaluate(job)
        case ["fit", "policy"]:
            sampling = ["rollout.temperature", "rollout.conclusion_temperature"]
            yield Rule(True, sampling, "its trees are greedy")
        case ["fit", "controller"]:
            yield Rule(True, ["controller.folder"], "the fit starts from controller.model")
        case ["fit", "retriever"]:
            yield Rule(True, ["retriever.folder"], "the fit starts from retriever.model")
            yield Rule(True, ["retriever.again", "retriever_training.head_rate"], UNREAD)
        case ["serve", role]:
            yield from _models([Role(role)], "another role is served")


def _data(command: str, config: Config) -> Iterator[Rule]:
    downloads = config.data.name == "entailmentbank" and config.data.root is None
    yield Rule(not downloads, ["data.url"], "no data is downloaded")
    yield Rule(command not in ("evaluate", "fit retriever"), ["data.corpus"], "nothing is retrieved")
    yield Rule(command in ("fit controller", "fit verifier"), ["data.split"], "no split is scored")
    yield Rule(config.scoring.similarity != "bleurt", ["scoring.bleurt"], "scoring.similarity is not bleurt")


def _warm_start(config: Config) -> Iterator[Rule]:
    policy, joint = config.policy, config.warm_start.epochs
    architecture = {field.name: getattr(policy, field.name) for field in fields(Architecture)}
    if policy.folder is not None:
        yield Rule(True, [f"policy.{name}" for name in architecture], "policy.folder fixes the architecture")
        with suppress(InputError):  # The command itself says what is wrong with the folder.
            architecture = read_manifest(locate(policy.folder, "policy"), "policy")
    scorer = policy.scorer_epochs and architecture["overlap"]
    scorers = ["policy.trust", "warm_start.head_rate", "ppo.head_rate"]
    scorers += ["policy.scorer_epochs"] if policy.scorer_epochs else []
    yield Rule(not architecture["overlap"], scorers, "the policy has no overlap scorer")
    yield Rule(not architecture["pointer"], ["policy.trust"], "T5 takes no part in choosing premises")
    yield Rule(not scorer, ["policy.trust"], "only the scorer's stage sets it, and policy.scorer_epochs is 0")
    yield Rule(not joint, ["policy.dropout", "policy.abduction", "warm_start.rate"], "warm_start.epochs is 0")
    stages = ["policy.thinning", *_all_but("warm_start", "epochs")]
    yield Rule(not joint and not scorer, stages, "the warm start has no epochs")


def _train(job: Job) -> Iterator[Rule]:
    from actors.rewards.nldr import Nldr  # It loads SciPy, which the other commands can spare.

    config, reward = job.config, job.reward
    yield Rule(not config.ppo.updates, _all_but("ppo", "updates"), "ppo.updates is 0")
    by_critic = ["ppo.critic_rate", "ppo.gamma", "ppo.gae_lambda", "ppo.successor"]
    yield Rule(config.ppo.baseline == "group", by_critic, "ppo.baseline is group")
    unsigned = isinstance(reward, Nldr) and not reward.signed
    yield Rule(unsigned, ["reward.unconnected"], "reward.signed is false")
    yield from _models(job.local_roles, "this run starts no such reward server")
    servers = ["models", "server", "cluster.replicas", "cluster.server_gpus"]
    yield Rule(not job.local_roles, servers, "this run starts no reward server")
    yield Rule(True, ["server.host", "server.port"], "a run chooses the addresses of its own servers")
    unasked = [role for role in Role if role not in job.roles]
    by_role = [f"client.{mapping}.{role}" for mapping in ("addresses", "fingerprints") for role in unasked]
    yield Rule(True, by_role, "the reward does not ask that role")
    yield Rule(not job.roles, ["client"], "the reward asks no server")


def _models(served: Sequence[Role], reason: str) -> Iterator[Rule]:
    yield Rule(True, [f"models.{role}" for role in Role if role not in served], reason)
    yield Rule(Role.JUDGE not in served, ["models.judge_thinking_tokens"], reason)


def _evaluate(job: Job) -> Iterator[Rule]:
    config, search = job.config, job.search
    yield Rule(not job.fits_controller, ["data.mix"], "nothing is trained")
    yield Rule(
        config.seed and not job.fits_controller, ["seed"], "nothing is trained, and no search reads it"
    )
    yield Rule(config.follow, ["model"], "follow takes its place")
    yield Rule(config.workers.address, ["cluster.address"], "workers.address takes its place")
    yield Rule(not search.needs_controller, ["controller"], "this search uses no controller")
    if isinstance(search, Beam):
        never_abduces = search.proposer == "policy" and search.abductions
        yield Rule(never_abduces, ["search.abductions"], "the policy proposes no abductions")
        yield Rule(config.data.task == 1, ["search.facts"], "Task 1 uses every fact")


def _all_but(section: str, name: str) -> list[str]:
    return [key for key in known_keys() if within(key, section) and key != f"{section}.{name}"]
