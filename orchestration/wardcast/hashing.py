"""Short stand-ins for values and code, by which a run tells what has changed."""

import hashlib
import json
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def code_digest(folder: Path) -> str:
    modules = sorted(folder.rglob("*.py"))
    return hashlib.sha256(b"".join(module.read_bytes() for module in modules)).hexdigest()
