import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert not any(pin.url for pin in pins)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            name = canonicalize_name(wanted.name)
            versions = [exact.version for pin in pins if pin.name == name for exact in pin.specifier]
            assert versions, f"{wanted} has no pin: run scripts/pin"
            assert all(map(wanted.specifier.contains, versions)), f"{wanted} has a stale pin: run scripts/pin"
