"""A study as its owner writes it, in TOML."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from hunchwork_shared.errors import Invalid
from hunchwork_shared.questions import Question, id_from_text
from hunchwork_shared.rules import Rules, StudyId
from hunchwork_shared.validation import explain

MAX_FILE_BYTES = 2_000_000
MAX_QUESTIONS = 5_000


class StudyFile(Rules, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: StudyId
    questions: Annotated[tuple[Question, ...], msgspec.Meta(max_length=MAX_QUESTIONS)] = ()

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
    try:
        study = msgspec.convert(tomllib.loads(text), StudyFile)
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"not valid TOML: {error}") from None
    except RecursionError:
        raise Invalid("not valid TOML: it is nested too deeply") from None
    except msgspec.ValidationError as error:
        raise Invalid(explain(error)) from None
    questions: dict[str, Question] = {}
    for number, question in enumerate(study.questions, start=1):
        question_id = question.id or id_from_text(question.text)
        if question_id in questions:
            key = "id" if question.id else "text"
            raise Invalid(f"questions[#{number}].{key}: an earlier question has the same {key}")
        questions[question_id] = replace(question, id=question_id)
    return replace(study, questions=tuple(questions.values()))
