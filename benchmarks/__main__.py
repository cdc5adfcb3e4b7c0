"""Run every benchmark, or those named, one after another. Each also runs by itself."""

import argparse
import subprocess
import sys
from pathlib import Path

BENCHMARKS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if '"--small"' in path.read_text(encoding="utf-8")
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--small", action="store_true", help="Only check that each one runs.")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python with medspaCy")
    options = parser.parse_args()
    failed = []
    for name in options.names or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *["--small"] * options.small]
        if name == "notes":
            command += ["--peer-python", options.peer_python]
        if subprocess.run(command, check=False).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")


main()
