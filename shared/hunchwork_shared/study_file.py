"""A study as its owner writes it, in TOML."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec.structs import replace

from hunchwork_shared.errors import Invalid
from hunchwork_shared.examples import Example
from hunchwork_shared.panel_settings import RELIABILITY
from hunchwork_shared.questions import Question, id_from_text
from hunchwork_shared.rules import Rules, StudyId
from hunchwork_shared.validation import explain

MAX_FILE_BYTES = 2_000_000
MAX_QUESTIONS = 5_000
MAX_TARGETS = 1_000

# The parser takes time and memory by the square of a dotted key's length.
_DEEP_KEY = re.compile(
    r"""(?:^|[{,\[])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){32}""", re.MULTILINE
)

Item = TypeVar("Item", Question, Example)


class StudyFile(Rules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: StudyId
    questions: Annotated[tuple[Question, ...], msgspec.Meta(max_length=MAX_QUESTIONS)] = ()
    targets: Annotated[tuple[Example, ...], msgspec.Meta(max_length=MAX_TARGETS)] = ()

    @property
    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in Rules.__struct_fields__})


def read_study_file(path: Path) -> StudyFile:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Invalid(f"it is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return parse_study(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise Invalid(f"{path}: a study file must be saved as UTF-8 text.") from None
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from None
    except Invalid as error:
        raise Invalid(f"{path}: {error}.") from None


def parse_study(text: str) -> StudyFile:
    if _DEEP_KEY.search(text):
        raise Invalid("not valid TOML: it is nested too deeply")
    try:
        study = msgspec.convert(tomllib.loads(text), StudyFile)
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"not valid TOML: {error}") from None
    except RecursionError:
        raise Invalid("not valid TOML: it is nested too deeply") from None
    except msgspec.ValidationError as error:
        raise Invalid(explain(error, StudyFile)) from None
    return completed(study)


def completed(study: StudyFile) -> StudyFile:
    """With an id for each question and target, and any question that the rules imply."""
    if bool(study.targets) != (study.kind == "panel"):
        raise Invalid("targets: a panel needs one or more, and a survey takes none")
    questions = (*study.questions, RELIABILITY) if study.panel.reliability else study.questions
    return replace(
        study,
        questions=_with_ids(questions, "questions", "text"),
        targets=_with_ids(study.targets, "targets", "description"),
    )


def _with_ids(items: tuple[Item, ...], list_key: str, text_key: str) -> tuple[Item, ...]:
    by_id: dict[str, Item] = {}
    for number, item in enumerate(items, start=1):
        item_id = item.id or id_from_text(getattr(item, text_key))
        if item_id in by_id:
            key = "id" if item.id else text_key
            raise Invalid(f"{list_key}[#{number}].{key}: an earlier {list_key[:-1]} has the same {key}")
        by_id[item_id] = replace(item, id=item_id)
    return tuple(by_id.values())
