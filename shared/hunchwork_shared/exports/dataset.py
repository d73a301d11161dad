"""A study's matrix as wide and long tables. Like every figure, it leaves out whoever is excluded."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count
from statistics import median, median_low, multimode

import numpy as np
from numpy.typing import NDArray

from hunchwork_shared.events import OWNER
from hunchwork_shared.exports.sheet import Floats, Numbers, Sheet, Texts
from hunchwork_shared.ledger import NO_ENTRY
from hunchwork_shared.matrix import current_matrix, is_excluded
from hunchwork_shared.panel import Row
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Participant, Study
from hunchwork_shared.tables.words import key
from hunchwork_shared.text import tidy

# The participant of a long table's row that holds a panel's agreed label.
PANEL = "panel"
_LABELS = {
    "participant": "A random id.",
    "example": "The id of the example. In a survey, that of the participant.",
    "description": "The example, as those who answered saw it.",
    "status": "labelled, target or retired.",
    "question": "The outcome or a question, as named below.",
    "value": "The answer, coded as below.",
    "source": "In a panel, what the answer cites. In a survey, live, import or simulated.",
    "agent": "The model behind an AI agent, or of each that answered or voted on a panel's row. Else blank.",
}


class Dataset:
    def __init__(self, study: Study, spell: Callable[[str], str] = tidy) -> None:
        """`spell` turns a name into one that the format allows for a column."""
        self.study, self._is_panel = study, study.rules.kind == "panel"
        self.cells, self._labels = current_matrix(study)
        self.questions = [column.question for column in study.columns.values()]
        *self.names, self.outcome_name = _named_apart([*study.columns, study.rules.outcome.name], spell)
        self.outcome = study.rules.outcome.as_question()
        self._rows = self._panel_rows() if self._is_panel else self._survey_rows()
        self.examples = list(self._rows)
        self.outcomes: Floats = np.array([self._labels.get(each, math.nan) for each in self.examples], float)
        places = np.zeros(max(self._rows.values(), default=0) + 1, np.intp)
        places[list(self._rows.values())] = np.arange(len(self._rows))
        self._places = places[self.cells.rows]

    def _survey_rows(self) -> dict[str, int]:
        people = self.study.participants.values()
        return {each.id: each.row for each in people if each.id not in self.study.excluded}

    def _panel_rows(self) -> dict[str, int]:
        answered = set(self.cells.rows.tolist())
        return {
            name: row.index
            for name, row in self.study.panel.rows.items()
            if name in self._labels or _status(row) == "target" or row.index in answered
        }

    @cached_property
    def matrix(self) -> Floats:
        """Examples by questions. A panel's cell holds the middle of its answers, or their commonest."""
        matrix = np.full((len(self.examples), len(self.questions)), np.nan, order="F")
        if not self._is_panel:
            matrix[self._places, self.cells.columns] = self.cells.values
            return matrix
        answers = defaultdict(list)
        cells = (self._places.tolist(), self.cells.columns.tolist(), self.cells.values.tolist())
        for place, column, value in zip(*cells, strict=True):
            if not math.isnan(value):
                answers[place, column].append(value)
        for (place, column), values in answers.items():
            matrix[place, column] = _typical(self.questions[column], values)
        return matrix

    def wide(self) -> Sheet:
        skipped = np.zeros(self.matrix.shape, bool, order="F")
        skipped[self._places, self.cells.columns] = True
        skipped &= np.isnan(self.matrix)
        outcome = Numbers(self.outcome_name, self.outcome.text, self.outcomes, question=self.outcome)
        answers = [
            Numbers(name, question.text, self.matrix[:, at], skipped[:, at], question)
            for at, (name, question) in enumerate(zip(self.names, self.questions, strict=True))
        ]
        return Sheet([*self._about_examples(), outcome, *answers])

    def _about_examples(self) -> Iterator[Texts]:
        if self._is_panel:
            rows = [self.study.panel.rows[each] for each in self.examples]
            yield _texts("example", self.examples)
            yield _texts("description", [row.example.description for row in rows])
            yield _texts("status", [*map(_status, rows)])
            yield from self._agents_by_example()
        else:
            yield _texts("participant", self.examples)
            yield _texts("source", [source_of(self.study.participants[each]) for each in self.examples])
            yield from self._agents(self.examples)

    def long(self) -> Sheet:
        """The outcomes, then each answer and skip in the order that they came."""
        labelled = np.flatnonzero(~np.isnan(self.outcomes))
        places = np.concatenate([labelled, self._places])
        examples = np.array(self.examples, object)[places]
        columns = np.concatenate([np.full(len(labelled), -1), self.cells.columns])
        values = np.concatenate([self.outcomes[labelled], self.cells.values])
        if self._is_panel:
            citations = [*[(PANEL, "")] * len(labelled), *self._citations()]
            participants, sources = np.array(citations, object).reshape(-1, 2).T
        else:
            origins = [source_of(self.study.participants[each]) for each in self.examples]
            participants, sources = examples, np.array(origins, object)[places]
        return Sheet(
            [
                _texts("participant", participants),
                _texts("example", examples),
                _texts("question", np.array([*self.names, self.outcome_name], object)[columns]),
                Numbers("value", _LABELS["value"], values, np.isnan(values)),
                _texts("source", sources),
                *self._agents(participants),
            ]
        )

    def _citations(self) -> list[tuple[str, str]]:
        """Who gave each of a panel's cells, which stand in the ledger's order, and what they cited."""
        panel = self.study.panel
        cited = {entry: (OWNER, "") for row in panel.rows.values() for entry in row.given.values()}
        for task in panel.tasks.values():
            if task.kind == "answer" and task.entry != NO_ENTRY and not is_excluded(self.study, task):
                cited[task.entry] = task.participant, task.source or ""
        return [cited[entry] for entry in sorted(cited)]

    def _agents(self, participants: Sequence[str] | NDArray[np.object_]) -> Iterator[Texts]:
        if self._models:
            yield _texts("agent", [self._models.get(each, "") for each in participants])

    def _agents_by_example(self) -> Iterator[Texts]:
        models = defaultdict(set)
        for task in self.study.panel.tasks.values():
            if task.status == "done" and task.participant in self._models:
                models[task.example].add(self._models[task.participant])
        if self._models:
            yield _texts("agent", [" ".join(sorted(models[each])) for each in self.examples])

    @cached_property
    def _models(self) -> dict[str, str]:
        return {each.id: each.agent for each in self.study.participants.values() if each.agent}


def source_of(participant: Participant) -> str:
    """In a survey people cite nothing, so their source is how they came to be in the study."""
    return "import" if participant.imported else "simulated" if participant.simulated else "live"


def _texts(name: str, values: Sequence[str] | NDArray[np.object_]) -> Texts:
    return Texts(name, _LABELS[name], values)


def _status(row: Row) -> str:
    return "retired" if row.retired else "target" if row.origin == "target" else "labelled"


def _typical(question: Question, answers: list[float]) -> float:
    if question.type == "choice":
        return min(multimode(answers))
    return median(answers) if question.type == "number" else median_low(answers)


def _named_apart(wanted: Sequence[str], spell: Callable[[str], str]) -> list[str]:
    """Readers ignore letter case. A number goes in front, where cutting a name short cannot remove it."""
    taken, names = set(_LABELS), []
    for name in wanted:
        spellings = (spell(f"q{copy}_{name}" if copy > 1 else name) for copy in count(1))
        names.append(next(each for each in spellings if each and key(each) not in taken))
        taken.add(key(names[-1]))
    return names
