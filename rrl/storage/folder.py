"""Keeps a result folder. A run's own record is the truth; the tables are gathered from these."""

import csv
import io
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml
from pydantic import BaseModel, ValidationError

from rrl.config.design import Design, Variant
from rrl.errors import InputError
from rrl.storage import layout
from rrl.storage.layout import Manifest, Row, VariantRecord, file_name, write_atomically
from rrl.storage.provenance import code_digest, versions

RECORD, MODEL, LOG = "result.json", "model.json", "log.txt"
_OUR_FILES = (layout.RESOLVED, layout.CURVES, layout.STAGE_STARTS, layout.RUNS, layout.RUN_FOLDERS)


class Job(NamedTuple):
    variant: Variant
    seed: int

    def __str__(self) -> str:
        return f"{self.variant.label}, seed {self.seed}"

    @property
    def identity(self) -> tuple[str, int]:
        """Jobs that agree in this give the same outcome."""
        return self.variant.config.digest, self.seed


class Outcome(NamedTuple):
    curve: list[Row]
    stage_starts: list[Row]  # a test of each later stage, before any learning on it
    counters: dict[str, int]
    cpu_seconds: float
    model: str


class _Record(BaseModel):
    """Written last: a run counts as finished once its record is there."""

    variant: str
    seed: int
    config: str  # digests of what the run was made from
    code: str
    status: Literal["ok", "failed"]
    cpu_seconds: float | None = None
    counters: dict[str, int] = {}
    curve: list[Row] = []
    stage_starts: list[Row] = []


class ResultFolder:
    """Several processes may fill one folder at once, without locks."""

    def __init__(self, path: Path, design: Design, overwrite: bool = False) -> None:
        self.path, self.design = path, design
        self._digests = {v.label: v.config.digest for v in design.variants}
        self._records: dict[Path, _Record] = {}
        self._stamps: dict[Path, tuple[int, int]] = {}
        # In this order, because another shard writes the manifest before all else.
        taken = [name for name in _OUR_FILES if (path / name).exists()]
        if (path / layout.MANIFEST).exists():
            self._clear_way(layout.read_manifest(path), overwrite)
        elif taken:
            raise InputError(f"{path} has a {taken[0]} that is not ours; choose another with -o")
        try:
            path.mkdir(parents=True, exist_ok=True)
            self.gather()
        except OSError as error:
            raise InputError(f"cannot write results into {path}: {error.strerror}") from None

    def folder_of(self, job: Job) -> Path:
        return self._run_folder(job.variant.label, job.seed)

    def _run_folder(self, label: str, seed: int) -> Path:
        return self.path / layout.RUN_FOLDERS / file_name(label) / f"seed-{seed}"

    def is_finished(self, job: Job) -> bool:
        record = self._records.get(self.folder_of(job))
        is_ours = record is not None and record.status == "ok" and self._belongs(record)
        return is_ours and (self.folder_of(job) / MODEL).exists()

    def save(self, job: Job, outcome: Outcome | None, log: str) -> None:
        """Records a run, which failed if it has no outcome."""
        folder, label = self.folder_of(job), job.variant.label
        present = _read_record(folder)
        if present and present.status == "ok":
            if not self._belongs(present):
                raise InputError(f"another experiment is writing into {self.path}; stop one")
            if outcome is None:
                return  # another process has finished it meanwhile
        folder.mkdir(parents=True, exist_ok=True)
        if log:
            write_atomically(folder / LOG, log)
        else:
            (folder / LOG).unlink(missing_ok=True)
        values = outcome._asdict() | {"status": "ok"} if outcome else {"status": "failed"}
        if outcome:
            write_atomically(folder / MODEL, values.pop("model"))
        origin = {"config": self._digests[label], "code": code_digest()}
        record = _Record.model_validate({"variant": label, "seed": job.seed, **origin, **values})
        write_atomically(folder / RECORD, json.dumps(record.model_dump()))

    def gather(self) -> None:
        """Writes the tables, again if another process finished a run while they were written."""
        self._refresh()
        self._write_tables()
        while self._refresh():
            self._write_tables()

    def _belongs(self, record: _Record) -> bool:
        return record.config == self._digests.get(record.variant) and record.code == code_digest()

    def _refresh(self) -> bool:
        """Reads the records that are new, and says whether there were any."""
        known, self._stamps = self._stamps, {}
        for path in (self.path / layout.RUN_FOLDERS).glob(f"*/seed-*/{RECORD}"):
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            self._stamps[path.parent] = status.st_ino, status.st_mtime_ns
        for folder in known.keys() | self._stamps.keys():
            if known.get(folder) != self._stamps.get(folder):
                self._records.pop(folder, None)
                if record := _read_record(folder):
                    self._records[folder] = record
        return known != self._stamps

    def _clear_way(self, earlier: Manifest, overwrite: bool) -> None:
        self._refresh()
        stale = {
            path: record for path, record in self._records.items() if not self._belongs(record)
        }
        finished = sorted((r for r in stale.values() if r.status == "ok"), key=lambda r: r.variant)
        if finished and not overwrite:
            raise InputError(
                f"{self.path} holds other results: {self._how_it_differs(finished[0], earlier)}. "
                f"Choose another folder with -o, or delete the runs that differ ({len(finished)}) "
                "with --overwrite"
            )
        for folder in stale:
            (folder / RECORD).unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            if folder.parent.exists() and not any(folder.parent.iterdir()):
                shutil.rmtree(folder.parent, ignore_errors=True)

    def _how_it_differs(self, record: _Record, earlier: Manifest) -> str:
        now = {variant.label: variant.config.summary for variant in self.design.variants}
        before = {variant.label: variant.config for variant in earlier.variants}
        if record.variant not in now:
            return f"this config has no variant {record.variant}"
        if record.config == self._digests[record.variant]:
            return "they were made by another version of rrl's code"
        changes = _differences(before.get(record.variant), now[record.variant], "")
        return f"in {record.variant}, {next(changes, 'the config was another')}"

    def _write_tables(self) -> None:
        order = {label: place for place, label in enumerate(self._digests)}
        records = sorted(
            (
                record
                for folder, record in self._records.items()
                if self._belongs(record) and folder == self._run_folder(record.variant, record.seed)
            ),
            key=lambda record: (order[record.variant], record.seed),
        )
        seeds = sorted({*self.design.seeds, *(record.seed for record in records)})
        manifest = _manifest(self.design, seeds)
        self._write(layout.MANIFEST, json.dumps(manifest.model_dump(), indent=1))
        self._write(layout.RESOLVED, resolved_yaml(self.design, seeds))
        self._write(layout.RUNS, _csv(layout.RUN_COLUMNS, map(self._run_row, records)))
        for name, field in ((layout.CURVES, "curve"), (layout.STAGE_STARTS, "stage_starts")):
            rows = (
                {"variant": record.variant, "seed": record.seed} | row
                for record in records
                for row in getattr(record, field)
            )
            self._write(name, _csv(layout.CURVE_COLUMNS, rows))

    def _write(self, name: str, text: str) -> None:
        write_atomically(self.path / name, text)

    def _run_row(self, record: _Record) -> Row:
        row = {"variant": record.variant, "seed": record.seed, "status": record.status}
        if record.status == "failed":
            return row
        model = (self._run_folder(record.variant, record.seed) / MODEL).relative_to(self.path)
        final = {name: record.curve[-1][name] for name in ("score", *layout.SIZES)}
        costs = {"cpu_seconds": round(record.cpu_seconds or 0, 4), "model": model.as_posix()}
        return row | final | costs | record.counters


def _read_record(folder: Path) -> _Record | None:
    """None where there is no record or a damaged one, so that the run is done again."""
    try:
        record = _Record.model_validate_json((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    needed = {"step", "stage", "score", *layout.SIZES}
    is_whole = record.curve and all(needed <= row.keys() for row in record.curve)
    return record if is_whole or record.status == "failed" else None


def _differences(before: Any, now: Any, key: str) -> Iterator[str]:
    if isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        before, now = dict(enumerate(before)), dict(enumerate(now))
    if isinstance(before, dict) and isinstance(now, dict):
        for inner in before | now:
            yield from _differences(before.get(inner), now.get(inner), f"{key}.{inner}")
    elif before != now and key:
        yield f"{key[1:]} was {before!s:.80} and is now {now!s:.80}"


def _manifest(design: Design, seeds: list[int]) -> Manifest:
    variants = [
        VariantRecord(
            label=label,
            family=family,
            sweep=sweep,
            unit=config.kind.unit,
            stages=[stage.length for stage in config.stages],
            score=config.score_name,
            config=config.summary,
        )
        for label, family, sweep, config, _ in design.variants
    ]
    return Manifest(
        name=design.name, seeds=seeds, code=code_digest(), versions=versions(), variants=variants
    )


def resolved_yaml(design: Design, seeds: list[int]) -> str:
    variants = {variant.label: variant.config.summary for variant in design.variants}
    return "# For reading: every setting of each variant, defaults included.\n" + yaml.dump(
        {"name": design.name, "seeds": seeds, "variants": variants},
        Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper),
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
    )


def _csv(first_columns: Iterable[str], rows: Iterable[Row]) -> str:
    listed = list(rows)
    columns = dict.fromkeys([*first_columns, *(name for row in listed for name in row)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(listed)
    return text.getvalue()
