# /// script
# requires-python = ">=3.11,<3.14"
# dependencies = ["grpcio-tools==1.66.2"]
# ///
"""Regenerates arena/wire from proto/: `uv run .ci/generate_wire.py [--check]`.

The generator is an old one on purpose: generated code demands a runtime as new as its generator.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WIRE = Path("arena/wire")


def generate(out: Path) -> None:
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
    for proto in sorted((ROOT / "proto").rglob("*.proto")):
        kinds = ["python", "pyi"]
        if "\nservice " in proto.read_text():
            kinds.append("grpc_python")
        subprocess.run([*protoc, *(f"--{kind}_out={out}" for kind in kinds), proto], check=True)
    for folder in [out / WIRE, *(out / WIRE).rglob("*/")]:
        (folder / "__init__.py").touch()


def contents(root: Path) -> dict[Path, bytes]:
    files = (path for path in (root / WIRE).rglob("*") if path.suffix in (".py", ".pyi"))
    return {path.relative_to(root): path.read_bytes() for path in files}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        if "--check" not in sys.argv:
            shutil.rmtree(ROOT / WIRE, ignore_errors=True)
            shutil.copytree(scratch / WIRE, ROOT / WIRE)
        elif contents(Path(scratch)) != contents(ROOT):
            sys.exit("arena/wire is out of date: run `uv run .ci/generate_wire.py`")


if __name__ == "__main__":
    main()
