"""The files of a result folder: what the runner writes and the reports read."""

import hashlib
import os
import re
import uuid
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel, Field, ValidationError

from rrl.errors import InputError

FORMAT = 1

MANIFEST = "experiment.json"
RESOLVED = "resolved.yaml"
CURVES = "curves.csv"
STAGE_STARTS = "stage_starts.csv"
RUNS = "runs.csv"
RUN_FOLDERS = "runs"
PLOTS = "plots"

SIZES = ("leaves", "nodes", "stored_examples")
CURVE_COLUMNS = ("variant", "seed", "step", "stage", "score", *SIZES)
RUN_COLUMNS = ("variant", "seed", "status", "score", *SIZES, "cpu_seconds", "model")

Row: TypeAlias = dict[str, Any]


class VariantRecord(BaseModel):
    label: str
    family: str
    sweep: dict[str, str]
    unit: str  # what a step is
    stages: list[int] = Field(min_length=1)  # their lengths
    score: str  # what the score means
    config: dict[str, Any]


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    seeds: list[int]
    code: str
    versions: dict[str, str]
    variants: list[VariantRecord]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except ValidationError:
        raise InputError(f"{path} is damaged, or does not describe results of rrl") from None
    if manifest.format > FORMAT:
        raise InputError(f"{path} has format {manifest.format}; upgrade rrl to read it")
    return manifest


def file_name(text: str) -> str:
    """The text itself where it is safe as a name in a folder; else a likeness and a digest."""
    if re.fullmatch(r"\w([\w .,=()+-]{0,58}[\w)])?", text):
        return text
    likeness = re.sub(r"\W+", "_", text).strip("_")[:40]
    return f"{likeness or '_'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def write_atomically(path: Path, text: str) -> None:
    """After a kill or a full disk, the file is either whole or as it was before."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
