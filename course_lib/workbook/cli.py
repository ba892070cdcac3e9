"""mcmc-workbook start opens a learner's copy of the course; mcmc-workbook build regenerates it."""

import argparse
import io
import sys
from pathlib import Path

from course_lib.workbook.start import COURSE, copy_course, launch


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="mcmc-workbook", description="A course on MCMC.")
    commands = top.add_subparsers(dest="command", required=True)
    start = commands.add_parser(
        "start",
        help="copy the course to your own folder and open it in JupyterLab",
        epilog="--no-browser, --allow-root, --debug and any --name=value go on to JupyterLab.",
        allow_abbrev=False,
    )
    start.add_argument(
        "folder", nargs="?", default="my-workbook", metavar="DIR", help="default: %(default)s"
    )
    start.add_argument("--no-launch", action="store_true", help="only copy")
    start.add_argument("--no-solutions", action="store_true", help="leave the solutions out")
    start.add_argument("--port", type=int, help="the first port to try (default: 8888)")
    build = commands.add_parser("build", help="regenerate the notebooks from their .py sources")
    build.add_argument(
        "names", nargs="*", metavar="NAME", help="such as U18_practice; default: all"
    )
    return top


def start(folder: Path, solutions: bool) -> None:
    try:
        added, kept = copy_course(folder, solutions)
    except OSError as error:
        sys.exit(
            f"Cannot copy the course to {folder}: {error.strerror} ({error.filename}). "
            "Name a folder that you can write to: mcmc-workbook start DIR"
        )
    print(f"Your workbook is {folder}: {added} files added, {kept} kept as they were.", flush=True)
    if kept:
        print("For a fresh copy of a notebook, rename or delete yours and start again.", flush=True)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command = parser()
    given, extra = command.parse_known_args(arguments)
    if extra and (given.command == "build" or given.no_launch or not all(map(_for_jupyter, extra))):
        command.error(f"unrecognised arguments: {' '.join(extra)}")
    if given.command == "start":
        folder = Path(given.folder).expanduser().absolute()
        start(folder, not given.no_solutions)
        if not given.no_launch:
            launch(folder, extra + ([] if given.port is None else [f"--port={given.port}"]))
    else:
        if not (COURSE / "pyproject.toml").exists():
            sys.exit("build works in a clone of the project: python run.py build")
        from course_lib.workbook.build import build

        build(COURSE, given.names)


def _for_jupyter(argument: str) -> bool:
    """Anything else is more likely a slip, and a mistyped --no-solutions must not pass."""
    return argument in ("--no-browser", "--allow-root", "--debug") or (
        argument.startswith("--") and "=" in argument
    )
