"""An experiment's design: text becomes variants, and each variant resolved settings."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from rrl.config.located import Block, as_block, nested
from rrl.config.resolved import RunConfig
from rrl.config.resolving import Resolver
from rrl.config.variants import Changes, Draft, expand, read_changes
from rrl.config.yaml_text import read_config
from rrl.errors import InputError, did_you_mean

type ConfigSource = str | PathLike[str] | Mapping[str, Any]


class Variant(NamedTuple):
    label: str
    family: str  # its key under `variants`, if any
    sweep: dict[str, str]  # its point of the grid, as text
    config: RunConfig
    given: Block  # its keys and those of `defaults.yaml`, with where each was written


class Design(NamedTuple):
    name: str
    seeds: list[int]
    variants: list[Variant]
    notes: list[str]

    def only(self, labels: Sequence[str]) -> Design:
        """Some variants, or all if none is named."""
        known = {name for each in self.variants for name in (each.label, each.family) if name}
        for label in set(labels) - known:
            raise InputError(f"there is no variant {label}; {did_you_mean(label, known)}")
        chosen = [each for each in self.variants if {each.label, each.family} & set(labels)]
        return self._replace(variants=chosen or self.variants)


def load_design(
    source: ConfigSource,
    changes: Changes = (),
    seeds: int | Sequence[int] | None = None,
    trust_code: bool = False,
) -> Design:
    """Reads and checks a config. `changes` have the last word, over variants and sweeps too."""
    if isinstance(source, Mapping):
        document, folder, stem = as_block(source, "config"), Path(), "experiment"
    else:
        path = Path(source)
        document, folder, stem = read_config(path), path.parent, path.stem
    overrides = read_changes(changes)
    if seeds is not None:
        overrides.put("seeds", seeds if isinstance(seeds, int) else list(seeds), "--seeds")
    name, seeds, drafts = expand(nested(document), overrides, stem)
    resolver = Resolver(folder, seeds, trust_code)
    variants = [_resolved(draft, resolver) for draft in drafts]
    return Design(name, seeds, variants, [*resolver.tasks.notes(), *resolver.idle_keys.notes()])


def _resolved(draft: Draft, resolver: Resolver) -> Variant:
    try:
        config, given = resolver.resolve(draft)
    except InputError as error:
        where = f" (variant {draft.label})" if draft.label else ""
        raise InputError(f"{error}{where}") from error
    return Variant(draft.label or config.learning.name, draft.family, draft.sweep, config, given)
