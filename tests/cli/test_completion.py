import pytest


@pytest.fixture
def complete(cli, monkeypatch):
    """What bash is told when Tab is pressed at the end of a line."""

    def press_tab(line):
        monkeypatch.setenv("_SHUFFLEFRAME_COMPLETE", "bash_complete")
        monkeypatch.setenv("COMP_WORDS", f"shuffleframe {line}")
        monkeypatch.setenv("COMP_CWORD", str(len(line.split())))
        outcome = cli()
        assert (outcome.status, outcome.err) == (0, "")
        return outcome.out.split()

    return press_tab


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ver", ["plain,verify"]),
        ("faro pa", ["plain,path"]),
        ("verify --sam", ["plain,--samples"]),
        ("verify fisher-y", ["plain,fisher-yates"]),
        ("prove riffle,fisher-y", ["plain,riffle,fisher-yates"]),
        ("verify game.p", ["file,game.p"]),
        ("audit dra", ["file,dra"]),
        ("verify --format json,ht", ["plain,json,html"]),
        ("verify --backend lin", ["plain,linked"]),
        ("verify --plugin missing.py --skip pari", ["plain,parity"]),
        ("list bac", ["plain,backends"]),
        ("verfy --sam", []),
    ],
)
def test_tab_offers(complete, line, offered):
    assert complete(line) == offered


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_gets_its_script(cli, monkeypatch, shell):
    monkeypatch.setenv("_SHUFFLEFRAME_COMPLETE", f"{shell}_source")
    assert f"_SHUFFLEFRAME_COMPLETE={shell}_complete" in cli().out
