"""The zip files in which backups and exported models travel."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wardcast.errors import WardcastError
from wardcast.registry import FORMAT_VERSION, check_format

_MANIFEST = "manifest.json"


def write_archive(
    path: Path, kind: str, manifest: Mapping[str, Any], files: Mapping[str, bytes]
) -> None:
    if path.exists():
        raise WardcastError(f"{path} already exists. Give a new name.")
    draft = path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            header = {"kind": kind, "format_version": FORMAT_VERSION, **manifest}
            archive.writestr(_MANIFEST, json.dumps(header, indent=1))
            for name, content in files.items():
                archive.writestr(name, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_archive(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, bytes]]:
    refusal = WardcastError(f"{path} is not a whole wardcast {kind}.")
    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        manifest = json.loads(files.pop(_MANIFEST))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        raise refusal from None
    if manifest.get("kind") != kind:
        raise refusal
    check_format(manifest["format_version"])
    return manifest, files
