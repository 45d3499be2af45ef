"""Help that names values in words."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_VALUES = {"bool": "", "path": "PATH", "int": "N", "float": "NUMBER"}


class PlainCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _name_values(self, ctx)
        super().format_help(ctx, formatter)


class PlainGroup(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _name_values(self, ctx)
        super().format_help(ctx, formatter)


def _name_values(command: Any, ctx: Any) -> None:
    """Typer would show Python's types, such as <list[Path]>. A flag and an argument need no word."""
    for parameter in command.get_params(ctx):
        kind = parameter.display_type(ctx).lower()
        word = parameter.metavar or next((word for name, word in _VALUES.items() if name in kind), "TEXT")
        shown = word if parameter.param_type_name == "option" else ""
        parameter.display_type_rich = lambda ctx, shown=shown: shown
