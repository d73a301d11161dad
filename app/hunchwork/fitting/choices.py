"""Turns the names given on the command line into a model and questions."""

import pkgutil
from collections.abc import Sequence
from dataclasses import replace
from typing import cast, get_args

from msgspec import structs
from sklearn.base import BaseEstimator, is_regressor

from hunchwork_modeler.engine.table import Table
from hunchwork_shared.errors import Invalid
from hunchwork_shared.model_settings import ModelName, ModelSettings
from hunchwork_shared.tables.words import key
from hunchwork_shared.text import some_of


def chosen_model(text: str, seed: int) -> tuple[ModelName, BaseEstimator | None]:
    """A built-in model's name, or a regressor that takes its place."""
    names = get_args(ModelName)
    if text.lower() in names:
        return cast(ModelName, text.lower()), None
    if ":" not in text:
        raise Invalid(f"There is no model {text!r}. Choose {', '.join(names)} or package.module:Class.")
    try:
        kind = pkgutil.resolve_name(text)
        regressor = kind() if isinstance(kind, type) and issubclass(kind, BaseEstimator) else None
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise Invalid(f"The model {text!r} cannot be loaded: {error}.") from error
    if regressor is None or not is_regressor(regressor):
        raise Invalid(f"{text!r} is not a scikit-learn regressor.")
    if "random_state" in regressor.get_params():
        regressor.set_params(random_state=seed)
    return ModelSettings().name, regressor


def named_questions(table: Table, given: Sequence[str], option: str) -> tuple[str, ...]:
    """The columns that an option names. A value that is not itself a name is split at its commas."""
    by_name = {key(name): name for name in table.ids} | {name: name for name in table.ids}
    chosen = []
    for value in given:
        for name in [value] if key(value) in by_name else value.split(","):
            if not (found := by_name.get(name) or by_name.get(key(name))):
                raise Invalid(
                    f"{option} names {name.strip()!r}, which is not among the questions: "
                    f"{some_of(list(table.ids))}."
                )
            chosen.append(found)
    return tuple(chosen)


def chosen_questions(table: Table, given: Sequence[str]) -> tuple[str, ...]:
    """The questions that the model is limited to, if any. Core questions are always among them."""
    core = [name for name, question in zip(table.ids, table.questions, strict=True) if question.core]
    return (*named_questions(table, given, "--questions"), *core) if given else ()


def with_core(table: Table, names: Sequence[str]) -> Table:
    questions = [
        structs.replace(question, core=True) if name in names else question
        for name, question in zip(table.ids, table.questions, strict=True)
    ]
    return replace(table, questions=questions)
