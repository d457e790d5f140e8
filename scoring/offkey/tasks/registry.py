"""The tasks: every package in this folder, each of which exposes a `TASK`."""

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache

import offkey.tasks
from offkey.files.source import Source
from offkey.model import OffkeyError, Option
from offkey.tasks.task import Task


@cache
def all_tasks() -> Mapping[str, Task]:
    packages = [module.name for module in pkgutil.iter_modules(offkey.tasks.__path__) if module.ispkg]
    return {name: importlib.import_module(f"offkey.tasks.{name}").TASK for name in sorted(packages)}


def task_named(name: str) -> Task:
    if name.lower() not in all_tasks():
        raise OffkeyError(f"There is no task “{name}”. Choose one of {', '.join(all_tasks())}.")
    return all_tasks()[name.lower()]


def all_options() -> Mapping[str, Sequence[tuple[Task, Option]]]:
    """Each option's name, and the tasks that declare it."""
    options: dict[str, list[tuple[Task, Option]]] = {}
    for task in all_tasks().values():
        for option in task.options:
            options.setdefault(option.name, []).append((task, option))
    return options


def recognise(sources: Sequence[Source]) -> Task:
    """The task that suits the sources best. One that suits them all beats one that suits only some."""
    ratings = {task: [task.recognise(source) for source in sources] for task in all_tasks().values()}
    best = max(ratings, key=lambda task: (all(ratings[task]), sum(ratings[task])))
    if not any(ratings[best]):
        raise OffkeyError(_why_unknown(sources[0]), sources[0].label)
    for index, source in enumerate(sources):
        rival = max(ratings, key=lambda task: ratings[task][index])
        if not ratings[best][index] and ratings[rival][index] > 0.5:
            other = sources[ratings[best].index(max(ratings[best]))]
            raise OffkeyError(
                f"This looks like {rival.title}, but {other.label} looks like {best.title}. "
                "A key and its runs must be of one campaign; if they are, name it with --task.",
                source.label,
            )
    return best


def _why_unknown(source: Source) -> str:
    if source.path and not source.files:
        return "There are no files in it."
    if source.is_file and not source.only_file().read().strip():
        return "The file is empty."
    return f"Its format is not known. If it is in one of {', '.join(all_tasks())}, say so with --task."
