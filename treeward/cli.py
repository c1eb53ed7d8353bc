"""The command line. Heavy imports wait until a command has been chosen and its settings are checked."""

import argparse
import errno
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from entailment.errors import TreewardError
from reward_servers.roles import Role
from treeward.console import note

PARTS = ("policy", "controller", "retriever", "verifier", "relation", "monotonicity")
OVERRIDES = "Hydra overrides, such as data=entailmentbank data.task=2 ppo.updates=40"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser(sys.argv[1:] if arguments is None else arguments)
    args, rest = parser.parse_known_args(arguments)
    if rest and (not hasattr(args, "overrides") or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognised arguments: {' '.join(rest)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every encoding has our symbols
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _with_config(args, [*args.overrides, *rest]) if hasattr(args, "overrides") else args.run(args)
    except TreewardError as error:
        note(f"treeward: {error}")
        return 1
    except KeyboardInterrupt:
        note("treeward: interrupted.")
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 141
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        note(f"treeward: {error.strerror}. Free some space, and repeat the command to resume.")
        return 1


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "treeward", description="Learns to explain hypotheses with entailment trees."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    train = command("train", "warm start, PPO, evaluation and report")
    fit = command("fit", "supervised training of one part")
    fit.add_argument("subject", choices=PARTS)
    evaluate = command("evaluate", "search a split on search workers, and write predictions and tables")
    serve = command("serve", "run one reward server")
    serve.add_argument("subject", choices=[role.value for role in Role])
    for configured in (train, fit, evaluate, serve):
        configured.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help=OVERRIDES)
        configured.add_argument(
            "-m", "--multirun", action="store_true", help="run every combination of a=1,2 b=3,4"
        )
        configured.add_argument("--show-config", action="store_true", help="print every setting and stop")
    for name, summary in (
        ("prove", "a tree for a hypothesis, from your own facts or corpus"),
        ("verify", "the first bad step of someone else's tree, or of a chain of sentences"),
        ("score", "the official metrics of a file of predictions"),
        ("report", "one table that compares finished runs"),
        ("check", "whether some premises give a conclusion, with a trace in natural logic"),
    ):
        flags = command(name, summary)
        if name in arguments[:1]:
            module = import_module(f"treeward.commands.{name}")
            module.add_arguments(flags)
            flags.set_defaults(run=module.run)
    return parser


def _with_config(args: argparse.Namespace, overrides: list[str]) -> int:
    from treeward.commands import sweep

    command = [args.command, *([args.subject] if hasattr(args, "subject") else [])]
    return sweep.run(command, overrides, args.multirun, args.show_config)
