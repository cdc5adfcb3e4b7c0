"""The prediction tasks, and the models that each one lists."""

from importlib import import_module

from wardcast.tasks.task import Task

TASK_NAMES = ("icu", "cdi")


def get_task(name: str) -> Task:
    # Imported on demand: a task's models bring in torch and XGBoost.
    return import_module(f"wardcast.tasks.{name}").TASK
