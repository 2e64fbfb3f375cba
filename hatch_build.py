"""Puts the scripts and style sheets into the wheel a second time, where JupyterLab looks."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LabExtension(BuildHookInterface):
    def initialize(self, version, build_data):
        widgets = Path(self.root, "widgets")
        for pattern in "package.json", "*.js", "*.css":
            for file in sorted((widgets / "irkit_widgets").rglob(pattern)):
                place = file.relative_to(widgets).as_posix()
                build_data["shared_data"][str(file)] = f"share/jupyter/labextensions/{place}"
