"""Carries out a page of the manual, as its reader would."""

import contextlib
import re
import shlex
import shutil
from pathlib import Path

from tests.commands import rrl
from tests.shared_data import ROOT


def code_blocks(page: str) -> list[tuple[str, str]]:
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def follow(page: str, folder: Path, *to_run: str) -> list[str]:
    """Runs the `rrl` lines of `sh` blocks, and `python` blocks, beside a copy of `configs`.

    Returns what each command printed. A command may end in `> file`. `rrl run` also gets `to_run`.
    """
    shutil.copytree(ROOT / "configs", folder / "configs")
    printed, names = [], {"__name__": "manual"}
    with contextlib.chdir(folder):
        for language, text in code_blocks(page):
            if language == "python":
                exec(compile(text, page, "exec"), names)
            lines = text.replace("\\\n", " ").splitlines() if language == "sh" else []
            for words in (shlex.split(line, comments=True) for line in lines):
                if words[:1] == ["rrl"]:
                    printed.append(_run([*words[1:], *to_run * (words[1] == "run")]))
    return printed


def _run(words: list[str]) -> str:
    is_redirected = ">" in words
    printed = rrl(*words[:-2] if is_redirected else words).stdout
    if is_redirected:
        Path(words[-1]).write_text(printed, "utf-8")
    return printed
