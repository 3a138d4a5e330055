import re
import shlex

import pytest

from tests.test_manual import PAGES, write_examples

# Each command of the page, and the verdict that is shown below it, if any.
SHOWN = re.findall(r"^\$ shuffleframe (.*)\n(?: ([A-Z]+  .*)\n)?", PAGES["expectations.md"], re.M)


@pytest.mark.parametrize(("line", "shown"), SHOWN)
def test_each_command_gives_the_verdict_that_is_shown(cli, write, line, shown):
    write_examples("expectations.md", write)
    name, *words = shlex.split(line)
    brief = ["--skip=launches", "--no-diagnosis", "--alpha=1e-6"] if name == "verify" else []
    outcome = cli(name, *words, *brief)
    assert outcome.status == int(shown.startswith("FAIL")), outcome.err
    assert " ".join(shown.split()) in " ".join(outcome.out.split())
