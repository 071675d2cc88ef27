"""A peer's own virtual environment."""

import os
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.running import ONE_THREAD, run

_VERSIONS = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"


@dataclass(frozen=True)
class Environment:
    folder: Path

    def program(self, name: str) -> Path:
        return self.folder / "bin" / name

    def variables(self, scratch: Path) -> dict[str, str]:
        """Kernels start from this environment, and neither read nor write the user's settings."""
        homes = ["IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
        return {
            **ONE_THREAD,
            **{name: str(scratch / name.lower()) for name in homes},
            "PATH": f"{self.folder / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}",
        }


def installed(folder: Path, package: str, release: str) -> Environment:
    """Made on first use, with our Python and our NumPy."""
    environment = Environment(folder)
    python = environment.program("python")
    if not python.exists():
        run([sys.executable, "-m", "venv", folder])
    wanted = {package: release, "numpy": version("numpy")}
    found = run([python, "-c", _VERSIONS, "ipykernel", *wanted], exits=(0, 1)).split()
    if found[1:] != list(wanted.values()):
        print(f"Installing {package} {release} in {folder}", file=sys.stderr)
        pins = [f"{name}=={number}" for name, number in wanted.items()]
        run([python, "-m", "pip", "install", "--quiet", *pins, "ipykernel"])
    return environment
