"""Tries out the tasks of a design, for the faults that reading a config cannot find."""

from rrl.config.design import Design
from rrl.config.resolved import Tasks
from rrl.environments.custom import Custom


def exercise(design: Design) -> None:
    """Raises an `InputError` for a bias that cannot run or a user's class that misbehaves."""
    tasks = Tasks()
    stages = (stage for variant in design.variants for stage in variant.config.stages)
    parts = (part for s in stages for part in (s.task, s.tested_on, s.guided_on) if part)
    for task in dict.fromkeys(map(tasks.get, parts)):
        if isinstance(task, Custom):
            task.check()
        else:
            task.bias().check()
