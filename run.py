"""Install mcmc-workbook into a virtual environment beside this file, and run it.

python run.py [start] [DIR]   open the course in JupyterLab
python run.py test            run the tests
python run.py build           regenerate the notebooks from their sources
python run.py bench           time the course beside its peers
"""

import hashlib
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can check)
    sys.exit(f"mcmc-workbook needs Python 3.11 or newer; this is {sys.version.split()[0]}.")

import tomllib

ROOT = Path(__file__).resolve().parent
WORKBOOK = ["-m", "course_lib.workbook"]
# Each task's environment, dependency groups and Python arguments.
TASKS = {
    "start": (".venv", [], [*WORKBOOK, "start"]),
    "test": (".venv", ["dev"], ["-m", "pytest"]),
    "build": (".venv", ["dev"], [*WORKBOOK, "build"]),
    "bench": (".venv-bench", ["dev", "bench"], ["-m", "tests.benchmarks"]),
}


def install(folder: Path, groups: list[str]) -> Path:
    """Return the environment's Python, installing first unless it is up to date."""
    scripts = Path(sysconfig.get_path("scripts", "venv", vars={"base": str(folder)}))
    python = scripts / ("python.exe" if sys.platform == "win32" else "python")
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    lock = (ROOT / "requirements.lock").read_text(encoding="utf-8")
    stamp = folder / hashlib.sha256(ascii([ROOT, project, lock, groups]).encode()).hexdigest()
    if python.exists() and stamp.exists():
        return python

    print(f"Installing into {folder.name}; the first time takes a few minutes.", flush=True)
    if not python.exists():
        venv.create(folder, symlinks=sys.platform != "win32")
    listed = tomllib.loads(project)["dependency-groups"]
    packages = ["pip", *(package for group in groups for package in listed[group])]
    pip = [sys.executable, "-m", "pip", "--python", str(python), "install", "--quiet"]
    # The benchmark's peers have limits of their own, which the lock could contradict.
    pins = [] if "bench" in groups else ["-c", "requirements.lock"]
    wanted = [*pins, "-e", ".[stan]" if groups else ".", *packages]
    if subprocess.call([*pip, *wanted], cwd=ROOT):
        sys.exit("The installation failed: see pip's message above, then run this again.")
    stamp.touch()
    return python


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    task = arguments.pop(0) if arguments and arguments[0] in TASKS else "start"
    folder, groups, command = TASKS[task]
    python = install(ROOT / folder, groups)
    cwd = None if task == "start" else ROOT
    process = subprocess.Popen([python, *command, *arguments], cwd=cwd)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the child receives Ctrl-C too, and decides when to stop
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
