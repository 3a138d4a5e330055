import re
from pathlib import Path

import shuffleframe as sf

PAGE = Path(__file__).parents[1] / "docs" / "plugins.md"


def test_the_examples_make_one_working_plugin(cli, write):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    write("mine.py", "\n".join(blocks))
    assert sf.Card.parse(cli("--plugin", "mine.py", "top").out) in sf.Deck()
    options = "--plugin mine.py --backend deque --format verdict --samples 8192 --seed 1 --json"
    (report,) = cli("verify", "inside-out", *options.split()).reports
    assert {"top-stays", "keeps-its-size"} <= {check["name"] for check in report["checks"]}
    assert [path.read_text() for path in Path("reports").iterdir()] == ["pass\n"]
