"""Resolved settings as YAML, with a comment on where each value came from."""

import json
import math
from collections.abc import Iterator
from typing import Any

import yaml

from rrl.config.design import Design, Variant
from rrl.config.located import Block


def annotated_yaml(design: Design) -> str:
    lines = [f"name: {_flow(design.name)}", f"seeds: {design.seeds}", "variants:"]
    for variant in design.variants:
        lines.append(f"  {json.dumps(variant.label, ensure_ascii=False)}:")
        lines += _lines(variant.config.summary, _as_given(variant), "    ")
    return "\n".join([*lines, ""])


def _as_given(variant: Variant) -> Block:
    """What was written down for a variant, in the shape of its summary."""
    given, config = variant.given.without(), variant.config
    stages = []
    for stage, written in zip(config.stages, given.get("schedule", [given]), strict=True):
        block = written.only(config.kind.unit, "announce")
        tasks = {config.kind.task: stage.task, "tested_on": stage.tested_on}
        tasks |= {"guided_on": stage.guided_on} if stage.guided_on else {}
        block.update((key, task.given) for key, task in tasks.items())
        stages.append(block)
    given["schedule"] = stages
    return given


def _lines(values: dict[str, Any], given: Block, indent: str) -> Iterator[str]:
    for key, value in values.items():
        inner = given.get(key)
        if isinstance(value, dict) and value and isinstance(inner, Block):
            yield f"{indent}{_flow(key)}:"
            yield from _lines(value, inner, f"{indent}  ")
        elif key == "schedule" and isinstance(inner, list) and "type" not in values:
            yield f"{indent}{key}:"
            for stage, block in zip(value, inner, strict=True):
                first, *rest = _lines(stage, block, f"{indent}  ")
                yield from (f"{indent}- {first.lstrip()}", *rest)
        else:
            yield f"{indent}{_flow(key)}: {_flow(value)}  # {given.origin_of(key) or 'default'}"


def _flow(value: Any) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=math.inf)
    return text.strip()[1:-1]
