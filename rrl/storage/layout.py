"""The files of a result folder: what the runner writes and the reports read."""

import hashlib
import os
import re
import uuid
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from rrl.errors import InputError

FORMAT = 2

MANIFEST = "experiment.json"
RESOLVED = "resolved.yaml"
CURVES = "curves.csv"
STAGE_STARTS = "stage_starts.csv"
RUNS = "runs.csv"
RUN_FOLDERS = "runs"
PLOTS = "plots"
CONFIG = "config.yaml"
INPUTS = "inputs"
RECORD, MODEL, LOG = "result.json", "model.json", "log.txt"  # in the folder of a run

SIZES = ("leaves", "nodes", "stored_examples")
CURVE_COLUMNS = ("variant", "seed", "step", "stage", "score", *SIZES)
RUN_COLUMNS = ("variant", "seed", "status", "score", *SIZES, "cpu_seconds", "model")
CHANCE_COLUMNS = ("random_score", "beats_random")  # the last of runs.csv
MAX_TEST_SIZE = 1_000_000
ENVIRONMENT_STEPS = "environment_steps"
R_SQUARED, TOTAL_REWARD = "R²", "Total reward"  # the scores that are not shares

type Row = dict[str, Any]


class VariantRecord(BaseModel):
    label: str
    family: str
    sweep: dict[str, str]
    unit: str  # what a step is
    stages: list[int] = Field(min_length=1)  # their lengths
    score: str  # what the score means
    learns: bool = True  # new in format 2
    config: dict[str, Any]

    @property
    def scores_a_share(self) -> bool:
        return not self.score.startswith(TOTAL_REWARD)


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    seeds: list[int]
    code: str
    versions: dict[str, str]
    variants: list[VariantRecord]
    inputs: list[str] = []  # the copies that the folder's config names; new in format 2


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


def run_folder(label: str, seed: int) -> Path:
    return Path(RUN_FOLDERS, file_name(label), f"seed-{seed}")


def file_name(text: str) -> str:
    """The text itself where it is safe as a name in a folder; else a likeness and a digest."""
    if re.fullmatch(r"\w([\w .,=()+-]{0,58}[\w)])?", text):
        return text
    likeness = re.sub(r"\W+", "_", text).strip("_")[:40]
    return f"{likeness or '_'}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def write_atomically(path: Path, content: str | bytes) -> None:
    """After a kill or a full disk, the file is either whole or as it was before."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
