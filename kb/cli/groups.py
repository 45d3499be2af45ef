"""Options that come in groups, and reach a command as one value."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any


@dataclass(frozen=True, eq=False)
class Group:
    """A parameter of type `Annotated[T, group]` stands for the options, and gets what `build` makes of those set."""

    build: Callable[..., Any]
    options: Mapping[str, tuple[Any, Any]]  # the annotation and the default, by name

    def only(self, *names: str) -> "Group":
        return Group(self.build, {name: self.options[name] for name in names})

    def take(self, values: dict[str, Any]) -> Any:
        taken = {name: values.pop(name) for name in self.options}
        return self.build(
            **{name: tuple(v) if isinstance(v, list) else v for name, v in taken.items() if v is not None}
        )


def expanded(command: Callable[..., None], check: Callable[[dict[str, Any]], None]) -> Callable[..., None]:
    """The command as Typer must see it, with each group's options in its place. `check` sees all values first."""
    groups, parameters = {}, []
    for name, parameter in inspect.signature(command).parameters.items():
        parameter = parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        if isinstance(group := getattr(parameter.annotation, "__metadata__", [None])[0], Group):
            groups[name] = group
            parameters += [
                parameter.replace(name=option, annotation=annotation, default=default)
                for option, (annotation, default) in group.options.items()
            ]
        else:
            parameters.append(parameter)

    @wraps(command)
    def with_groups(**values: Any) -> None:
        check(values)
        built = {name: group.take(values) for name, group in groups.items()}
        command(**values, **built)

    vars(with_groups)["__signature__"] = inspect.Signature(parameters)
    with_groups.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_groups
