import re
import shlex

import click
import pytest

from shuffleframe import registry
from shuffleframe.cli.help import Command, heading

MOST = 5  # options that may go without a heading, --help among them


def paths(commands, above=()):
    for command in commands:
        yield (path := (*above, command.name)), command
        yield from paths(getattr(command, "commands", {}).values(), path)


COMMANDS = dict(paths(registry.commands))
every_command = pytest.mark.parametrize("path", COMMANDS, ids=" ".join)


@every_command
def test_help_has_examples_that_use_real_options(cli, path):
    assert f"\n  {path[-1]} " in cli(*path[:-1], "-h").out
    text = cli(*path, "--help").out.partition("Example")[2]
    examples = re.findall(rf"shuffleframe {' '.join(path)}\b(.*)", text)
    assert examples
    used = {word for each in examples for word in shlex.split(each) if word.startswith("--")}
    assert used <= {name for option in COMMANDS[path].params for name in option.opts}


@every_command
def test_help_groups_its_options(cli, path):
    """Give a long command `cls=Command`, and put `@heading(...)` between its options."""
    loose = re.search(r"^(?:Other o|O)ptions:\n((?:  .*\n)+)", cli(*path, "--help").out, re.M)
    assert len(re.findall(r"^  -", loose[1], re.M)) <= MOST


def test_a_heading_holds_down_to_the_next(cli, offer):
    @click.command(cls=Command)
    @click.option("--loose", is_flag=True)
    @heading("First")
    @click.option("--a", is_flag=True)
    @click.option("--b", is_flag=True)
    @heading("Second")
    @click.option("--c", is_flag=True)
    @click.option("--secret", hidden=True)
    def grouped(**options):
        pass

    offer(commands=[grouped])
    found = re.findall(r"^\w.*:$|--\w+", cli("grouped", "--help").out, re.M)
    assert " ".join(found) == "First: --a --b Second: --c Other options: --loose --help"
