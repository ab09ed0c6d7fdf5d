"""A config that runs an experiment again: every setting spelt out, and copies of its inputs."""

import posixpath
from pathlib import Path, PurePath
from typing import Any

from rrl.config.defaults import DEFAULTS
from rrl.config.design import Design, Variant
from rrl.config.idle import idle_keys
from rrl.config.located import Block
from rrl.config.parts import Component
from rrl.config.resolved import SUPERVISED, RunConfig, is_code, is_source_file, without_folder
from rrl.config.yaml_text import write_config
from rrl.settings import digest_of
from rrl.storage.layout import INPUTS, MODEL
from rrl.user_code.code import Code, relative

Values = dict[str, Any]

_BLOCKS = ("environment", "data", "agent", "regressor", "guidance", "evaluation")


def rerun_config(design: Design, folder: Path) -> tuple[str, dict[str, bytes]]:
    """Its text, for a file in `folder`, and the files that it names there."""
    writer = _Writer(folder)
    variants = {variant.label: writer.variant(variant) for variant in design.variants}
    common = _common(list(variants.values()))
    own = {label: _beyond(values, common) for label, values in variants.items()}
    document = {"name": design.name, "seeds": design.seeds, **common, "variants": own}
    return write_config(document), writer.files


def _common(blocks: list[Values]) -> Values:
    """What all have alike, which keeps a large sweep's config within the limits of size."""
    first, common = blocks[0], {}
    if any(block.get("type") != first.get("type") for block in blocks):
        return {}
    for key, value in first.items():
        if all(key in block for block in blocks):
            if all(block[key] == value for block in blocks):
                common[key] = value
            elif key in _BLOCKS and (inner := _common([block[key] for block in blocks])):
                common[key] = inner
    return common


def _beyond(values: Values, common: Values) -> Values:
    return {
        key: _beyond(value, common[key]) if key in common else value
        for key, value in values.items()
        if key not in common or common[key] != value
    }


def _written(part: Component[Any], config: RunConfig) -> Values:
    """Every setting, but for the defaults that have no effect."""
    origins = {
        key: part.given.origin_of(key) or DEFAULTS for key in idle_keys(part, config.learning)
    }
    left_out = [key for key, origin in origins.items() if origin.startswith(DEFAULTS)]
    return {key: value for key, value in part.to_json().items() if key not in left_out}


class _Writer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.files: dict[str, bytes] = {}

    def variant(self, variant: Variant) -> Values:
        config, given, kind = variant.config, variant.given, variant.config.kind
        stages = [
            {
                kind.unit: stage.length,
                "announce": stage.announce,
                kind.task: self._task(config, stage.task),
            }
            for stage in config.stages
        ]
        values: Values = {"schedule": stages}
        if len(stages) == 1 and not stages[0].pop("announce"):
            values = stages[0]
        for name, part in config.learning.parts().items():
            values[name] = self._copied(_written(part, config))
        last = config.stages[-1]
        if config.guidance and last.guided_on:
            changes = self._changes(config, last.guided_on, given.section("guidance"))
            values["guidance"] = self._copied(config.guidance.model_dump(mode="json")) | changes
        changes = self._changes(config, last.tested_on, given.section("evaluation"))
        values["evaluation"] = config.summary["evaluation"] | changes
        if config.start_from:
            names = {
                seed: f"seed-{seed}/{MODEL}" if seed is not None else MODEL
                for seed in config.start_from
            }
            values["start_from"] = self._copy(
                {names[s]: t.encode() for s, t in config.start_from.items()}
            )
        return values

    def _changes(self, config: RunConfig, task: Component[Any], section: Block) -> Values:
        """The keys of a task that `guidance` or `evaluation` pins."""
        pinned = section.section(config.kind.task).keys() - {"type"}
        values = {key: it for key, it in self._task(config, task).items() if key in pinned}
        return {config.kind.task: values} if values else {}

    def _task(self, config: RunConfig, task: Component[Any]) -> Values:
        """A data set may be large or private, so it is named where it is."""
        values = _written(task, config)
        if config.kind == SUPERVISED:
            for key, value in values.items():
                if is_source_file(value):
                    values[key] = relative(
                        (config.folder / value["name"]).resolve(), self._folder.resolve()
                    )
        copied: Values = self._copied(values)
        return copied

    def _copied(self, value: Any) -> Any:
        if is_source_file(value):
            return self._copied([value])[0]
        if is_code(value):
            return self._code(Code.model_validate(value))
        if isinstance(value, dict):
            return {key: self._copied(item) for key, item in without_folder(value).items()}
        if isinstance(value, list) and value and all(map(is_source_file, value)):
            return self._sources(value)
        return value

    def _sources(self, files: list[Values]) -> list[str]:
        """They keep as much of their paths as tells them apart."""
        paths = [
            posixpath.normpath(f"/{PurePath(file['name']).as_posix().lstrip('/')}")
            for file in files
        ]
        shared = posixpath.commonpath(map(posixpath.dirname, paths))
        names = [posixpath.relpath(path, shared) for path in paths]
        folder = self._copy(
            {name: file["text"].encode() for name, file in zip(names, files, strict=True)}
        )
        return [f"{folder}/{name}" for name in names]

    def _code(self, code: Code) -> Values:
        home = code.nested_home()
        folder = self._copy(
            {
                posixpath.normpath((home / path).as_posix()): data
                for path, data in code.files().items()
            }
        )
        name = PurePath(folder, home, code.file_name).as_posix()
        moved = {"working_folder": code.working_folder} if code.working_folder else {}
        return {"name": name, "entry": code.entry} | moved

    def _copy(self, files: dict[str, bytes]) -> str:
        """Into a folder named by their content, so that no copy ever takes another's place."""
        folder = f"{INPUTS}/{digest_of(repr(sorted(files.items())))[:8]}"
        self.files.update((f"{folder}/{name}", data) for name, data in files.items())
        return folder
