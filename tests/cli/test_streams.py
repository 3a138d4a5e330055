import ctypes
import io
import os
import sys

from shuffleframe.cli import streams


def test_muting_holds_for_python_c_and_child_processes(capfd):
    print("before")
    with streams.muted():
        print("python \udc80")
        ctypes.CDLL(streams.C_LIBRARY).puts(b"c")
        os.system("echo child")
        print("warning", file=sys.stderr)
    print("after")
    assert capfd.readouterr() == ("before\nafter\n", "warning\n")


def test_code_that_closes_its_output_does_not_close_ours(capfd):
    for _ in range(2):
        with streams.muted():
            io.TextIOWrapper(sys.stdout.buffer).close()
    print("after")
    assert capfd.readouterr().out == "after\n"


def test_without_a_terminal_only_a_long_run_logs_its_progress(capfd, monkeypatch):
    with streams.progress("a\x1b[2J") as advance:
        advance(1, 2000)
        monkeypatch.setattr(streams, "LOG_SECONDS", 0)
        advance(1000, 2000)
    assert capfd.readouterr() == ("", "a\\x1b[2J: 1,000 of 2,000 shuffles\n")


def test_a_terminal_gets_a_bar_on_which_markup_stays_text(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr(sys, "stderr", Terminal())
    with streams.progress("[/bold].py") as advance:
        advance(1000, 2000)
    assert "[/bold].py" in sys.stderr.getvalue()
    assert "1,000 of 2,000" in sys.stderr.getvalue()
