"""From the tables that a configuration asks for to the systems and splits that fill them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from biodata.errors import unknown
from experiments.config import Row, Table
from experiments.statistics import assign_folds
from experiments.task import Data, System, Task, Units
from experiments.yaml_file import Keys

CROSS_VALIDATION = "cv"
ALL_SETS = "All sets"


@dataclass(frozen=True)
class PlannedRow:
    name: str
    system: System
    published: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class PlannedTable:
    name: str
    title: str
    note: str
    rows: Sequence[PlannedRow]
    against: PlannedRow


@dataclass(frozen=True)
class Split:
    """A column of results: cross-validation with all its folds, or one test set."""

    name: str
    title: str
    parts: Sequence[Units]


def plan_tables(task: Task) -> list[PlannedTable]:
    tables = task.config.tables or {"results": Table(rows=[Row(name=ALL_SETS, sets=[*task.sets])])}
    return [_plan_table(task, name, table) for name, table in tables.items()]


def plan_splits(task: Task, data: Data) -> list[Split]:
    splits, folds = [], task.config.protocol.folds
    if folds:
        if folds > len(data.train):
            cause = f"{len(data.train)} training {task.unit} cannot be divided into {folds} folds"
            raise task.file.error(("protocol", "folds"), cause)
        fold = assign_folds([data.names[unit] for unit in data.train], folds, task.config.seed)
        title = f"{folds}-fold cross-validation on {len(data.train)} {task.unit}"
        splits.append(Split(CROSS_VALIDATION, title, [data.train[fold == k] for k in range(folds)]))
    for name, units in data.tests.items():
        splits.append(Split(name, f"Test on {name}, {len(units)} {task.unit}", [units]))
    if not splits and (task.config.tables or not task.saves_model):
        cause = "there is nothing to score: give `protocol.folds`, test data, or both"
        raise task.file.error(("protocol",), cause)
    return splits


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:80] or "row"


def _plan_table(task: Task, name: str, table: Table) -> PlannedTable:
    keys: Keys = ("tables", name)
    if not re.fullmatch(r"\w[\w-]{0,79}", name):
        raise task.file.error(keys, "a table's name is its file's: use letters, digits, - and _")
    _check(task, (*keys, "sets"), "formula set", table.sets or [], task.sets)
    _check(task, (*keys, "always"), "formula set", table.always, task.sets)
    for index, row in enumerate(table.rows):
        _check_row(task, (*keys, "rows", index), row)
    if both := [name for name in table.sets or [] if name in table.always]:
        raise task.file.error((*keys, "always"), f"{both[0]!r} is both varied and always there")
    varied = table.sets or [name for name in task.sets if name not in table.always]
    rows = [
        PlannedRow(row.name, _system(task, row, table.always), row.published)
        for row in [*table.rows, *_ablation_rows(table, varied)]
    ]
    names = [row.name for row in rows]
    for index, row_name in enumerate(names):
        if row_name in names[:index]:
            raise task.file.error((*keys, "rows", index), f"two rows are named {row_name!r}")
    against = table.against or names[0]
    _check(task, (*keys, "against"), "row", [against], names)
    title = table.title or name.replace("_", " ").capitalize()
    return PlannedTable(name, title, table.note, rows, rows[names.index(against)])


def _ablation_rows(table: Table, sets: list[str]) -> Iterator[Row]:
    if table.ablation == "left_out":
        yield Row(name=ALL_SETS, sets=sets)
    elif table.ablation and table.always:
        yield Row(name="None of them", sets=[])
    for index, name in enumerate(sets):
        if table.ablation == "alone":
            yield Row(name=f"{name} alone", sets=[name])
        elif table.ablation == "left_out":
            yield Row(name=f"without {name}", sets=[other for other in sets if other != name])
        elif table.ablation == "added":
            yield Row(name=f"with {name} added", sets=sets[: index + 1])


def _system(task: Task, row: Row, always: Sequence[str]) -> System:
    """Sets are put in one order, so that rows of the same sets share their evaluation."""
    if row.sets is None:
        return System(baseline=row.baseline)
    return System(tuple(name for name in task.sets if name in row.sets or name in always))


def _check_row(task: Task, keys: Keys, row: Row) -> None:
    _check(task, (*keys, "sets"), "formula set", row.sets or [], task.sets)
    if row.baseline is not None:
        _check(task, (*keys, "baseline"), "baseline", [row.baseline], task.baselines)
    for split, figures in row.published.items():
        _check(task, (*keys, "published", split), "metric", list(figures), task.metric.names)


def _check(task: Task, keys: Keys, what: str, names: Sequence[str], known: Sequence[str]) -> None:
    for index, name in enumerate(names):
        if name not in known:
            raise task.file.error((*keys, index), unknown(what, name, known))
