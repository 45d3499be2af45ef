"""Help that groups the commands by task, and names values in words."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

TASKS = {
    "Start": ("demo", "dashboard"),
    "Load data": ("build", "update", "load", "datasets", "drop"),
    "Look up": ("lookup", "pair", "query", "cypher"),
    "Analyse an experiment": ("analyze", "enrich"),
    "Predict from the network": ("complexes", "functions", "score-interactions", "centrality"),
    "Work with structures": ("similarity", "structure-classes", "folding"),
    "Manage results and the server": ("runs", "export", "evaluate", "db"),
}
_TASK_OF = {command: task for task, commands in TASKS.items() for command in commands}
_VALUES = {"bool": "", "path": "PATH", "int": "N", "float": "NUMBER"}


class PlainCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _name_values(self, ctx)
        super().format_help(ctx, formatter)


class PlainGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return super().list_commands(ctx) if ctx.parent else list(_TASK_OF)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _name_values(self, ctx)
        for name, task in () if ctx.parent else _TASK_OF.items():
            vars(self.commands[name])["rich_help_panel"] = task
        super().format_help(ctx, formatter)


def _name_values(command: Any, ctx: Any) -> None:
    """Typer would show Python's types, such as <list[Path]>. A flag and an argument need no word."""
    for parameter in command.get_params(ctx):
        kind = parameter.display_type(ctx).lower()
        word = parameter.metavar or next((word for name, word in _VALUES.items() if name in kind), "TEXT")
        shown = word if parameter.param_type_name == "option" else ""
        parameter.display_type_rich = lambda ctx, shown=shown: shown
