"""RDDL instances as episodes."""

import math
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from rrl.environments.base import Environment, Episode, Play
from rrl.environments.overlap import overlap
from rrl.environments.rddl import repository
from rrl.environments.rddl.facts import declared
from rrl.environments.rddl.instance import RddlPlay, read_instance
from rrl.features import Declared, Sample
from rrl.settings import SourceFile, config_folder, source_files
from rrl.task import TaskSettings

_NUMBERS = re.compile(r"\s*(\d+)(?:\s*\.\.\s*(\d+))?\s*")  # 3, or 4..10


class RddlSettings(TaskSettings):
    domain: SourceFile
    instances: Annotated[tuple[SourceFile, ...], source_files("*.rddl"), Field(min_length=1)]

    @field_validator("domain", mode="before")
    @classmethod
    def _named_domain(cls, value: Any, info: ValidationInfo) -> Any:
        is_name = isinstance(value, str) and re.fullmatch(r"[\w-]+", value)
        if is_name and not (config_folder(info) / value).is_file():
            return repository.domain_file(value)
        return value

    @field_validator("instances", mode="before")
    @classmethod
    def _numbered_instances(cls, value: Any, info: ValidationInfo) -> Any:
        if "domain" not in info.data:  # its own error comes first
            return value
        files = []
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, str | int) and (ends := _NUMBERS.fullmatch(str(item))):
                numbers = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
                files += [repository.instance_file(info.data["domain"].name, n) for n in numbers]
            else:
                files.append(item)
        return files


class Rddl(Environment):
    """Each episode is one of the instances, to its horizon."""

    Settings = RddlSettings
    settings: RddlSettings
    score_name = "Total reward"
    plays_at_once = 256
    guide_may_show_more = False

    def __init__(self, settings: RddlSettings) -> None:
        super().__init__(settings)
        files = [file for file in settings.instances if file.text != settings.domain.text]
        self.instances = [read_instance(settings.domain, f) for f in files or [settings.domain]]

    def declared(self, samples: Sequence[Sample]) -> Declared:
        return declared([instance.facts for instance in self.instances], samples)

    def score_name_after(self, training: Rddl) -> str:
        which = overlap(training.settings.instances, self.settings.instances)
        return f"{self.score_name}, on {which} instances"

    def begin(self, rng: Random) -> Play:
        return RddlPlay(rng.choice(self.instances), rng.getrandbits(63))

    def begin_tests(self, count: int, rng: Random) -> Iterator[Play]:
        """Each instance equally often."""
        instances = (
            rng.sample(self.instances, count) if count < len(self.instances) else self.instances
        )
        for instance in instances:
            for _ in range(count // len(instances)):
                yield RddlPlay(instance, rng.getrandbits(63))

    def measures(self, episode: Episode) -> dict[str, float]:
        return {"score": math.fsum(step.reward for step in episode.steps)}

    def describe(self, episode: Episode) -> dict[str, Any]:
        return {"instance": episode.start} | super().describe(episode)
