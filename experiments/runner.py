"""A run from end to end: configuration, data, evaluation, run folder."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from biodata.errors import InputError, unknown
from biodata.files import StrPath
from experiments.cache import Cache
from experiments.evaluation import Evaluation, evaluate, tabulate
from experiments.plan import ALL_SETS, Split, plan_splits, plan_tables, slug
from experiments.progress import Progress
from experiments.results import Results
from experiments.run_folder import run_folder, write_results
from experiments.task import TASKS, System, Task, task_type
from experiments.yaml_file import YamlFile

PACKAGED = Path(__file__).parents[1] / "configs"


def run(
    config: StrPath,
    overrides: Sequence[str] = (),
    *,
    out: StrPath | None = None,
    jobs: int = 1,
    quiet: bool = False,
) -> Results:
    """Run a YAML file, or a packaged one by name, such as `quickstart` or `gn/ablation`.

    `overrides` are `KEY=VALUE` strings. The run folder is written if `out` is given. The results
    are the same for any number of `jobs`.
    """
    task, cache, progress = open_task(config, overrides), Cache(), Progress(quiet=quiet)
    tables = plan_tables(task)
    data = task.load(cache, progress)
    splits = plan_splits(task, data)
    tables = tables if splits else []
    published = {name for table in tables for row in table.rows for name in row.published}
    for name in sorted(published - {split.name for split in splits}):
        progress.say(f"Figures published for {name!r} are not shown: this run has no such split")
    names = {row.system: row.name for table in tables[::-1] for row in table.rows[::-1]}
    whole = System(tuple(task.sets))
    if task.saves_model:
        names.setdefault(whole, ALL_SETS)
    with nullcontext() if out is None else run_folder(Path(out), progress.say) as folder:
        evaluator = task.prepare(list(names), cache, progress)
        evaluations = evaluate(
            evaluator,
            list(names),
            data,
            splits,
            seed=task.config.seed,
            jobs=jobs,
            progress=progress,
        )
        results = Results(
            title=task.config.title or task.file.path.stem,
            notes=[note for note in (task.config.note, *data.notes) if note],
            metrics=task.metric.names,
            metric_description=task.metric.description,
            splits={split.name: split.title for split in splits},
            tables={table.name: tabulate(task, table, splits, evaluations) for table in tables},
            seconds=dict(progress.seconds),
        )
        if folder:
            with progress.stage("Writing the report"):
                write_results(folder, task, results, data.checksums)
                _save_systems(folder, task, names, splits, evaluations)
                if task.saves_model:
                    task.save_model(folder / "model", evaluations[whole].weights)
    return results


def open_task(config: StrPath, overrides: Sequence[str] = ()) -> Task:
    file = YamlFile(find_config(config), overrides)
    if "task" not in file.values:
        raise file.error((), f"the key 'task' is missing; choose from: {', '.join(TASKS)}")
    if (name := str(file.values["task"])) not in TASKS:
        raise file.error(("task",), unknown("task", name, TASKS))
    return task_type(name)(file)


def find_config(name: StrPath) -> Path:
    if Path(name).is_file():
        return Path(name)
    packaged = {
        path.relative_to(PACKAGED).with_suffix("").as_posix(): path
        for path in sorted(PACKAGED.rglob("*.yaml"))
    }
    bare = Path(name).as_posix().removeprefix("configs/").removesuffix(".yaml")
    if bare not in packaged or (Path(name).suffix and not str(name).startswith("configs/")):
        raise InputError(f"no such file, and an {unknown('experiment', bare, packaged)}", name)
    return packaged[bare]


def _save_systems(
    folder: Path,
    task: Task,
    names: Mapping[System, str],
    splits: Sequence[Split],
    evaluations: Mapping[System, Evaluation],
) -> None:
    """Files are named after the first row that has the system."""
    taken: set[str] = set()
    for system, name in names.items():
        stem = slug(name) if slug(name) not in taken else f"{slug(name)}-{len(taken)}"
        taken.add(stem)
        evaluation = evaluations[system]
        for split in splits:
            units = np.sort(np.concatenate(split.parts))
            place = folder / "predictions" / slug(split.name)
            place.mkdir(parents=True, exist_ok=True)
            task.save_predictions(place / stem, units, [evaluation.predictions[u] for u in units])
        if evaluation.weights is not None:
            (folder / "weights").mkdir(exist_ok=True)
            task.save_weights(folder / "weights" / stem, evaluation.weights)
