"""The installed files, the packages, the man page and completion."""

import re

import numpy as np
import pytest
from helpers import ORBWEAVE, ROOT, read_picture, render, run
from shell import run_page, sh, stand_in

SHELLS = {
    "bash": 'source "$1/share/bash-completion/completions/orbweave.bash"; read -ra COMP_WORDS <<<"$2"; '
    'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _orbweave orbweave "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; '
    'printf "%s\\n" "${COMPREPLY[@]}"',
    "fish": "HOME=$PWD fish --no-config -c 'source $argv[1]/share/fish/vendor_completions.d/orbweave.fish; "
    'complete -C $argv[2]\' "$1" "$2"',
    # zsh completes only on a terminal, so this types the line, a tab, and a key that prints the result.
    "zsh": """HOME=$PWD zsh -f -c 'zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell "fpath=($1/share/zsh/vendor-completions \\$fpath); autoload compinit; compinit -uD"
zpty -w shell "bindkey -e; print rea\\dy"
zpty -r shell text "*ready*"; zpty -w shell "$2\t\x01print \\$((6*7)) "; zpty -r shell text "*42 orbweave*\n"
print ${text##*42 orbweave}' zsh "$1" "$2" """,
}


def commands():
    return re.findall(r"^  ([a-z-]+)  +[A-Z]", run("--help").stdout, re.M)


def test_the_page_and_its_packages(tmp_path, monkeypatch):
    (tmp_path / "build").symlink_to(ORBWEAVE.parent)
    monkeypatch.setenv("HOME", str(tmp_path))
    stand_in("sudo", '"$@" --simulate\n', tmp_path, monkeypatch)
    assert "Inst orbweave" in run_page("install.md", tmp_path)
    assert np.array_equal(read_picture(tmp_path / "orb.png"), render(ROOT / "graphs/orb.json"))

    depends = set(re.findall(r"(?:^|, )([^ ,\n]+)", sh(tmp_path, "dpkg-deb --field packages/*.deb Depends")))
    assert {"libegl1", "libegl-mesa0", "libgl1-mesa-dri", "fonts-dejavu-core", "liblua5.4-0"} <= depends
    assimp = re.search(rb"libassimp\.so[.0-9]+", ORBWEAVE.read_bytes())[0].decode()
    assert sh(tmp_path, 'dpkg-query --search "*/$1"', assimp).split(":")[0] in depends

    sh(tmp_path, "dpkg-deb --extract packages/*.deb deb; mkdir tar elsewhere; tar -xf packages/*.tar.gz -C tar")
    roots = [tmp_path / "deb/usr", next((tmp_path / "tar").iterdir())]
    names = [{path.relative_to(root).as_posix().removesuffix(".gz") for path in root.rglob("*")} for root in roots]
    assert names[0] == names[1]
    expected = render(ROOT / "graphs/moon.json", "--size", "160x90", "--time", 1)
    for root in roots:
        script = '"$1/bin/orbweave" render "$1/share/orbweave/graphs/moon.json" --size 160x90 --time 1 -o moon.png'
        sh(tmp_path / "elsewhere", script, root)
        assert np.array_equal(read_picture(tmp_path / "elsewhere/moon.png"), expected)


def test_an_installed_program_finds_its_graphs_and_its_window(installed, tmp_path):
    assert "pass 1" in sh(tmp_path, "orbweave new mine --from orb && orbweave explain mine/mine.json")
    script = "DISPLAY= WAYLAND_DISPLAY= XDG_RUNTIME_DIR=$PWD orbweave preview mine/mine.json 2>&1 || true"
    assert "no display" in sh(tmp_path, script)


def test_every_installed_graph_finds_its_files(installed, tmp_path):
    graphs = [path for path in (installed / "share/orbweave/graphs").rglob("*.json") if '"nodes"' in path.read_text()]
    graphs = [path for path in graphs if "art" not in path.relative_to(installed).parts]  # those need params
    assert len(graphs) > 3
    for graph in graphs:
        for schema in re.findall(r'"\$schema": "([^"]+)"', graph.read_text()):
            assert (graph.parent / schema).is_file()
        sh(tmp_path, 'orbweave explain "$1"', graph)


def test_the_libraries_show_only_the_header(prefix):
    declared = set(re.findall(r"^\w.*?\b(ow_\w+)\(", (prefix / "include/orbweave.h").read_text(), re.M))
    for listing in ("-D lib*/liborbweave.so", "-g lib*/liborbweave.a"):
        assert set(re.findall(r"^\w+ \w (\S+)", sh(prefix, f"nm --defined-only {listing}"), re.M)) == declared
    assert not re.search("SDL|cgif|isal|assimp", sh(prefix, "readelf --dynamic lib*/liborbweave.so"))


def test_the_man_page_has_every_command_and_option(prefix):
    assert sh(prefix, "groff -man -Tutf8 -ww -z share/man/man1/orbweave.1") == ""
    page = sh(prefix, "groff -man -Tascii -P-cbou -rLL=200n share/man/man1/orbweave.1")
    sections = dict(re.findall(r"^   orbweave (\S+)(.*?)(?=^   orbweave |^EXIT)", page, re.S | re.M))
    assert list(sections) == commands()
    for command, section in sections.items():
        assert all(option in section for option in re.findall(r"--[a-z-]+", run(command, "--help").stdout))


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(prefix, tmp_path, shell):
    for line, word in [("ren", "render"), ("render x.json --skip", "--skip-existing"), ("render --depth 1", "16")]:
        assert word in sh(tmp_path, SHELLS[shell], prefix, "orbweave " + line).split()
    assert "--skip-existing" not in sh(tmp_path, SHELLS[shell], prefix, "orbweave nodes --skip")
