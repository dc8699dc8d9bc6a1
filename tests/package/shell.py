"""Running commands, and the pages of the manual."""

import os
import re
import subprocess

from helpers import ROOT


def sh(folder, script, *arguments, status=0):
    """Runs bash, which stops at the first failure. Returns all that was printed."""
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script, "bash", *map(str, arguments)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == status, f"{script}\n{done.stdout}"
    return done.stdout


def run_page(name, folder):
    """Runs each sh block of a page. Any other block is a file, named by the comment on its first line."""
    printed = ""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / name).read_text("utf-8"), re.S | re.M):
        if language == "sh":
            printed += sh(folder, block)
        else:
            (folder / block.split()[1]).write_text(block)
    return printed


def stand_in(name, script, folder, monkeypatch):
    """Puts a script first on the path."""
    path = folder / "stand-ins" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/bash -e\n" + script)
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(path.parent), prepend=os.pathsep)
