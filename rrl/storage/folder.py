"""Keeps a result folder. A run's own record is the truth; the tables are gathered from these."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml
from pydantic import BaseModel, ValidationError

from rrl.errors import InputError
from rrl.settings import digest_of
from rrl.storage import layout
from rrl.storage.claims import claim
from rrl.storage.layout import LOG, MODEL, RECORD, Manifest, Row, run_folder, write_atomically
from rrl.storage.outputs import remove_plots

_OUR_FILES = (layout.RESOLVED, layout.CURVES, layout.STAGE_STARTS, layout.RUNS, layout.RUN_FOLDERS)
_CONFIG_HEADING = "# Runs this experiment again: rrl run config.yaml -o FOLDER  [{}]\n"


class Outcome(NamedTuple):
    curve: list[Row]
    stage_starts: list[Row]  # a test of each later stage, before any learning on it
    counters: dict[str, int]
    cpu_seconds: float
    model: str
    chance: Row  # how random play does in the last test
    late_inputs: dict[str, str]  # digests of the files that a user's code read only in the run


class Contents(NamedTuple):
    """What an experiment puts in its folder besides its runs, and how it knows those."""

    manifest: Manifest
    digests: dict[str, str]  # of each variant's config
    config: str
    inputs: Mapping[str, bytes]
    has_input: Callable[[str, str, str], bool]  # whether a variant's file still has some digest


class _Record(BaseModel):
    """Written last: a run counts as finished once its record is there."""

    variant: str
    seed: int
    config: str  # digests of what the run was made from
    code: str
    late_inputs: dict[str, str] = {}
    status: Literal["ok", "failed"]
    cpu_seconds: float | None = None
    counters: dict[str, int] = {}
    chance: Row = {}
    curve: list[Row] = []
    stage_starts: list[Row] = []


class OtherResults(InputError):
    """A folder holds finished runs that the present config would not make."""

    def __init__(self, path: Path, difference: str, count: int) -> None:
        super().__init__(
            f"{path} holds other results: {difference}. Choose another folder with -o, "
            f"or delete the runs that differ ({count}) with --overwrite"
        )


@contextmanager
def open_folder(path: Path, contents: Contents, overwrite: bool) -> Iterator[ResultFolder]:
    # In this order, because another shard writes the manifest before all else.
    taken = [name for name in _OUR_FILES if (path / name).exists()]
    if taken and not (path / layout.MANIFEST).exists():
        raise InputError(f"{path} has a {taken[0]} that is not ours; choose another with -o")
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write results into {path}: {error.strerror}") from None
    with claim(path, digest_of(f"{sorted(contents.digests.items())} {contents.manifest.code}")):
        yield ResultFolder(path, contents, overwrite)


class ResultFolder:
    """Several processes may fill one folder at once.

    Finished runs that `overwrite` gives up stay, with their tables, until `take_over`.
    """

    def __init__(self, path: Path, contents: Contents, overwrite: bool) -> None:
        self.path, self._contents = path, contents
        self._records: dict[Path, _Record] = {}
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._earlier = layout.read_manifest(path) if (path / layout.MANIFEST).exists() else None
        self._refresh()
        others = [record for record in self._stale().values() if record.status == "ok"]
        if others and not overwrite:
            first = min(others, key=lambda record: record.variant)
            raise OtherResults(path, self._how_it_differs(first), len(others))
        self.holds_others = True
        if not others:
            self.take_over()

    def is_finished(self, label: str, seed: int) -> bool:
        folder = self.path / run_folder(label, seed)
        record = self._records.get(folder)
        is_ours = record is not None and record.status == "ok" and self._belongs(record)
        return is_ours and (folder / MODEL).exists()

    def take_over(self) -> None:
        """Removes what we wrote of another experiment, and nothing else."""
        if not self.holds_others:
            return
        self.holds_others = False
        self._refresh()
        stale, earlier = self._stale(), self._earlier
        gone = [folder / name for folder in stale for name in (RECORD, MODEL, LOG)]
        if earlier:
            now = [variant.model_dump() for variant in self._contents.manifest.variants]
            known = {(each["label"], json.dumps(each["config"])) for each in now}
            if stale or any((v.label, json.dumps(v.config)) not in known for v in earlier.variants):
                remove_plots(self.path)
            unused = set(earlier.inputs) - self._contents.inputs.keys()
            gone += [self.path / name for name in unused if _is_in_inputs(name)]
        for file in gone:
            file.unlink(missing_ok=True)
            with suppress(OSError):  # at the first folder that holds something more
                for folder in file.relative_to(self.path).parents[:-1]:
                    (self.path / folder).rmdir()
        self.gather()
        self._write_config()

    def save(self, label: str, seed: int, outcome: Outcome | None, log: str) -> None:
        """Records a run, which failed if it has no outcome."""
        self.take_over()
        folder = self.path / run_folder(label, seed)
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
        origin = {"config": self._contents.digests[label], "code": self._contents.manifest.code}
        record = _Record.model_validate({"variant": label, "seed": seed, **origin, **values})
        if changed := self._changed_inputs(record):
            raise InputError(f"{changed[0]} has changed while {label} was running, which reads it")
        write_atomically(folder / RECORD, json.dumps(record.model_dump()))

    def gather(self) -> None:
        """Writes the tables, again if another process finished a run while they were written."""
        if self.holds_others:
            return
        self._refresh()
        self._write_tables()
        while self._refresh():
            self._write_tables()

    def _belongs(self, record: _Record) -> bool:
        origin = self._contents.digests.get(record.variant), self._contents.manifest.code
        return (record.config, record.code) == origin and not self._changed_inputs(record)

    def _changed_inputs(self, record: _Record) -> list[str]:
        late, has_input = record.late_inputs, self._contents.has_input
        return [name for name in late if not has_input(record.variant, name, late[name])]

    def _stale(self) -> dict[Path, _Record]:
        return {path: record for path, record in self._records.items() if not self._belongs(record)}

    def _refresh(self) -> bool:
        """Reads the records that are new, and says whether there were any.

        One that is not where we would have put it is a user's copy, and no concern of ours.
        """
        known, self._stamps = self._stamps, {}
        for path in (self.path / layout.RUN_FOLDERS).glob(f"*/seed-*/{RECORD}"):
            with suppress(FileNotFoundError):
                status = path.stat()
                self._stamps[path.parent] = status.st_ino, status.st_mtime_ns
        for folder in known.keys() | self._stamps.keys():
            if known.get(folder) != self._stamps.get(folder):
                self._records.pop(folder, None)
                record = _read_record(folder)
                if record and folder == self.path / run_folder(record.variant, record.seed):
                    self._records[folder] = record
        return known != self._stamps

    def _how_it_differs(self, record: _Record) -> str:
        now, before = (
            {variant.label: variant.config for variant in (manifest.variants if manifest else ())}
            for manifest in (self._contents.manifest, self._earlier)
        )
        if record.variant not in now:
            return f"this config has no variant {record.variant}"
        if record.config != self._contents.digests[record.variant]:
            changes = _differences(before.get(record.variant), now[record.variant], "")
            return f"in {record.variant}, {next(changes, 'the config was another')}"
        if changed := self._changed_inputs(record):
            return f"{record.variant} read {changed[0]}, which has changed since"
        return "they were made by another version of rrl's code"

    def _write_tables(self) -> None:
        contents = self._contents
        order = {label: place for place, label in enumerate(contents.digests)}
        records = sorted(
            filter(self._belongs, self._records.values()),
            key=lambda record: (order[record.variant], record.seed),
        )
        seeds = sorted({*contents.manifest.seeds, *(record.seed for record in records)})
        manifest = contents.manifest.model_copy(update={"seeds": seeds})
        self._write(layout.MANIFEST, json.dumps(manifest.model_dump(), indent=1))
        self._write(layout.RESOLVED, _resolved_yaml(manifest))
        self._write(layout.RUNS, _csv(layout.RUN_COLUMNS, map(_run_row, records)))
        for name, field in ((layout.CURVES, "curve"), (layout.STAGE_STARTS, "stage_starts")):
            rows = (
                {"variant": record.variant, "seed": record.seed} | row
                for record in records
                for row in getattr(record, field)
            )
            self._write(name, _csv(layout.CURVE_COLUMNS, rows))

    def _write_config(self) -> None:
        """A file of that name that the user wrote, or edited, stays as it is."""
        path, text = self.path / layout.CONFIG, self._contents.config
        if path.exists():
            heading, _, body = path.read_text("utf-8", "replace").partition("\n")
            if f"{heading}\n" != _CONFIG_HEADING.format(digest_of(body)):
                return
        for name, data in self._contents.inputs.items():
            if not (self.path / name).exists():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self.path / name, data)
        write_atomically(path, _CONFIG_HEADING.format(digest_of(text)) + text)

    def _write(self, name: str, text: str) -> None:
        write_atomically(self.path / name, text)


def _is_in_inputs(name: str) -> bool:
    return Path(name).parts[:1] == (layout.INPUTS,) and ".." not in Path(name).parts


def _run_row(record: _Record) -> Row:
    row = {"variant": record.variant, "seed": record.seed, "status": record.status}
    if record.status == "failed":
        return row
    model = run_folder(record.variant, record.seed) / MODEL
    final = {name: record.curve[-1][name] for name in ("score", *layout.SIZES)}
    costs = {"cpu_seconds": round(record.cpu_seconds or 0, 4), "model": model.as_posix()}
    return row | final | costs | record.counters | record.chance


def _resolved_yaml(manifest: Manifest) -> str:
    variants = {variant.label: variant.config for variant in manifest.variants}
    return "# For reading: every setting of each variant, defaults included.\n" + yaml.dump(
        {"name": manifest.name, "seeds": manifest.seeds, "variants": variants},
        Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper),
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
    )


def _read_record(folder: Path) -> _Record | None:
    """None where there is no record or a damaged one, so that the run is done again."""
    try:
        record = _Record.model_validate_json((folder / RECORD).read_bytes())
    except FileNotFoundError, ValidationError:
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


def _csv(first_columns: Iterable[str], rows: Iterable[Row]) -> str:
    listed = list(rows)
    columns = dict.fromkeys([*first_columns, *(name for row in listed for name in row)])
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(listed)
    return text.getvalue()
