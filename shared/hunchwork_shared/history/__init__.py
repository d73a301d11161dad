"""One study's events, as a log holds them, but for those of anyone who has been erased.

An erasure reaches back over all that came before it, so the log is skimmed for erasures first.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from hunchwork_shared import events
from hunchwork_shared.codec import NewerFormat, decode
from hunchwork_shared.errors import Invalid, NotFound
from hunchwork_shared.events import (
    DEPLOYMENT,
    Event,
    ModelFitted,
    ParticipantErased,
    StudyDefined,
    StudyDeleted,
)
from hunchwork_shared.fold import Studies
from hunchwork_shared.history.faults import fault_of
from hunchwork_shared.history.readers import LogReader
from hunchwork_shared.study import Study

# What the import of a backup leaves in one log, and no export takes to another.
RESTORE_MARKS = frozenset({events.RestoreStarted, events.RestoreFinished})
_ADDRESSED = (events.TaskAssigned, events.ReminderClaimed)


class NoSuchStudy(NotFound):
    """The log does not hold it, and never did."""


@dataclass(frozen=True)
class Stop:
    """After the event at `position`, or before the first that is later than `time_ms`."""

    position: float = float("inf")
    time_ms: float = float("inf")

    def is_before(self, position: int, event: Event) -> bool:
        return position > self.position or event.time_ms > self.time_ms


THE_END = Stop()


@dataclass
class History:
    reader: LogReader
    study_id: str
    # The position of each erasure, by participant.
    erased: dict[str, int] = field(default_factory=dict)
    # Every study that the log defines. A record that names another is damaged, or its definition is.
    defined: Collection[str] = ()
    # The positions of the records that the latest reading found to be no events of any study.
    undecodable: list[int] = field(default_factory=list)

    def events(self, stop: Stop = THE_END) -> Iterator[tuple[int, Event]]:
        """Whether they count or not, each with its position."""
        study_id, erased, self.undecodable = self.study_id, self.erased, []
        stops, own, stray = stop != THE_END, 0, None
        for records in self.reader.read(study_id):
            for position, record in records:
                event = decode(record)
                if event is None or type(event) is NewerFormat:
                    self._pass_over(event, record, position)
                elif event.study != study_id:
                    if event.study not in self.defined:
                        self.undecodable.append(position)
                        stray = stray or event
                elif not (erased and _concerns(event, erased)):
                    if stops and stop.is_before(position, event):
                        return
                    own += 1
                    yield position, event
        if stray and own == 1:
            raise Invalid(
                f"{self.reader.name} is damaged. It defines the study {study_id[:40]!r} and holds nothing "
                f"more of it, but holds events of {stray.study[:40]!r}, which it never defines."
            )

    def fold(self, stop: Stop = THE_END, on_counted: Callable[[Study, Event], None] | None = None) -> Study:
        studies = Studies()
        fold = studies.fold
        for position, event in self.events(stop):
            if fold(event, position) and on_counted:
                on_counted(studies.running[self.study_id], event)
        if stop == THE_END:
            return studies.get(self.study_id)
        if self.study_id not in studies.running:
            raise Invalid(f"The study '{self.study_id}' had not begun by then.")
        return studies.running[self.study_id]

    def skim(self, mark: bytes) -> Iterator[tuple[int, Event]]:
        """The study's events whose records hold the mark."""
        for position, record in self.reader.skim(self.study_id, mark):
            if isinstance(event := decode(record), Event) and event.study == self.study_id:
                yield position, event

    @cached_property
    def fits(self) -> dict[str, tuple[int, ModelFitted]]:
        """Each published result with its position, by id."""
        fits: dict[str, tuple[int, ModelFitted]] = {}
        for position, event in self.skim(b"model_fitted"):
            if isinstance(event, ModelFitted):
                fits.setdefault(event.id, (position, event))
        return fits

    def _pass_over(self, newer: NewerFormat | None, record: bytes, position: int) -> None:
        if newer and newer.study == self.study_id:
            Studies(halted={newer.study: newer.format}).get(newer.study)  # raises, in the fold's own words
        if not newer and record.strip():
            self.undecodable.append(position)


def _concerns(event: Event, people: Collection[str]) -> bool:
    """Whether the event is by one of these people, or is work or a reminder given to one."""
    return event.actor in people or (isinstance(event, _ADDRESSED) and event.participant in people)


def find_history(reader: LogReader, study_id: str | None = None) -> History:
    """Without an id, the log must hold just one study."""
    studies = Studies()
    histories: dict[str, History] = {}
    for position, record in reader.skim(study_id, b"study_de", b"participant_erased"):
        match event := decode(record):
            case ParticipantErased() if event.study in histories and not events.is_role(event.participant):
                histories[event.study].erased.setdefault(event.participant, position)
            case StudyDefined() | StudyDeleted() | NewerFormat():
                studies.fold_record(record, position)
                histories.setdefault(event.study, History(reader, event.study))
    held = [*studies.running, *studies.halted]
    if study_id is None:
        if len(held) > 1:
            raise Invalid(f"{reader.name} holds several studies. Name one of: {', '.join(held)}.")
        study_id = next(iter([*held, *studies.deleted]), None)
    if study_id is None:
        raise NoSuchStudy(f"{reader.name} holds no study.{_first_fault(reader)}")
    if study_id not in (*held, *studies.deleted):
        raise NoSuchStudy(f"{reader.name} holds no study '{study_id}'.")
    history = histories[studies.get(study_id).id]
    history.defined = {DEPLOYMENT, *held, *studies.deleted}
    return history


def _first_fault(reader: LogReader) -> str:
    position, record = next(chain.from_iterable(reader.read(None)), (0, b""))
    return f" At position {position}, {fault}" if (fault := fault_of(record)) else ""
