"""A user's own tables, from files or memory, as the tasks of a meta-dataset."""

from typing import Any

from metafeatures.advice.results.names import read_families
from metafeatures.batch.sources import Source, list_sources
from metafeatures.dataset import Dataset, Task
from metafeatures.errors import InputError
from metafeatures.metadataset import TaskTable


def require_target(data: Dataset) -> None:
    """Refuse a table on which no learner could be better than another."""
    if data.task == "unsupervised":
        raise InputError("Choosing a learner needs a target: name the column to predict.")
    if data.target.min() == data.target.max():
        raise InputError("The target has one value only, so there is nothing to learn.")


def as_sources(datasets: Any, template: Source) -> list[Source]:
    """What `list_sources` finds, unless a command has listed the sources already."""
    is_listed = isinstance(datasets, list) and all(isinstance(item, Source) for item in datasets)
    return list(datasets if is_listed else list_sources(datasets, template))


def load_tasks(datasets: Any, template: Source, families: Any) -> tuple[Task, list[TaskTable]]:
    """The type of task that the datasets share, and each one's table, sampled to `max_rows`."""
    tables: list[TaskTable] = []
    examples: dict[Task, str] = {}
    sources = as_sources(datasets, template)
    family_of = read_families(families, [str(source.name) for source in sources])
    for source in sources:
        name = str(source.name)
        try:
            data = source.load()[0].sample
            require_target(data)
        except InputError as error:
            raise InputError(f"Table {name}: {error}") from error
        examples.setdefault(data.task, name)
        if len(examples) > 1:
            kinds = " and ".join(f"{name} is for {task}" for task, name in examples.items())
            raise InputError(f"A meta-dataset has one type of task, but {kinds}. Set the task.")
        y = data.classes[data.target] if data.task == "classification" else data.target
        tables.append(TaskTable(name, data.frame, y.tolist(), family_of.get(name)))
    if not tables:
        raise InputError("A meta-dataset needs tables, but there are none.")
    return next(iter(examples)), tables
