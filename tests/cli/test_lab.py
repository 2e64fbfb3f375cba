import json
import os
import shutil
import tomllib

import pytest

from irkit.cli import lab


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The commands that would have started JupyterLab."""
    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    monkeypatch.setattr(os, "execv", lambda program, command: None)
    monkeypatch.setattr(lab.subprocess, "call", lambda command: commands.append(command) or 0)
    return commands


def test_the_tour_is_copied_and_opened(started, tmp_path):
    assert lab.main([]) == 0
    for name in lab.TOUR, "checks.py", "data/classify.log.xz":
        copy = tmp_path / "irkit-tutorials" / name
        assert copy.read_bytes() == (lab.tutorials() / name).read_bytes()
    assert not (tmp_path / "irkit-tutorials/refresh.py").exists()
    assert f"--ServerApp.root_dir={tmp_path / 'irkit-tutorials'}" in started[0]
    assert f"--LabApp.default_url=/lab/tree/{lab.TOUR}" in started[0]
    assert not any("token" in flag or ".ip=" in flag for flag in started[0])


def test_cells_can_call_the_commands(started):
    assert not shutil.which("irkit-opt")
    lab.main([])
    assert shutil.which("irkit-opt")


def test_edits_are_kept(started, tmp_path, capsys):
    lab.main(["my/folder"])
    assert capsys.readouterr().err == ""
    (tour := tmp_path / "my/folder" / lab.TOUR).write_text("edited")
    lab.main(["my/folder"])
    assert tour.read_text() == "edited"
    assert "kept your" in capsys.readouterr().err


def test_flags_go_to_jupyterlab_and_win(started):
    lab.main(["--port", "8890", "--LabApp.default_url=/lab"])
    assert started[0][-3:] == ["--port", "8890", "--LabApp.default_url=/lab"]
    assert sum("default_url" in flag for flag in started[0]) == 1


@pytest.mark.parametrize("user", [0, 1000])
def test_only_root_is_given_allow_root(started, monkeypatch, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    lab.main([])
    assert ("--ServerApp.allow_root=True" in started[0]) == (user == 0)


def test_a_file_in_the_way_is_an_error(started, tmp_path, capsys):
    (tmp_path / "taken").write_text("")
    assert lab.main(["taken"]) == 1
    assert "cannot copy the tutorials to taken" in capsys.readouterr().err
    assert not started


def test_help_starts_nothing(started, tmp_path, capsys):
    assert lab.main(["--help"]) == 0
    assert "usage: irkit lab" in capsys.readouterr().out
    assert not started and not list(tmp_path.iterdir())


def test_a_wheel_has_the_tutorials_inside_the_package(monkeypatch, tmp_path):
    (tour := tmp_path / "irkit/notebooks" / lab.TOUR).parent.mkdir(parents=True)
    tour.write_text("{}")
    monkeypatch.setattr(lab, "__file__", str(tmp_path / "irkit/cli/lab.py"))
    assert lab.tutorials() == tour.parent


def test_a_checkout_serves_its_own_extension(started):
    lab.main([])
    widgets = lab.tutorials().parent / "widgets"
    assert f"--LabApp.extra_labextensions_path={widgets}" in started[0]
    assert os.environ["JUPYTER_CONFIG_PATH"] == str(widgets / "config")
    project = tomllib.loads((widgets.parent / "pyproject.toml").read_text())["project"]
    extension = json.loads((widgets / "irkit_widgets/package.json").read_text())
    assert extension["version"] == project["version"]
