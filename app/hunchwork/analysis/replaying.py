"""`hunchwork.replay`: a study as its log tells it, at any point, and as it might have been."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import msgspec
import numpy as np

from hunchwork.analysis import summary
from hunchwork.analysis.leaving_out import leave_out
from hunchwork.log_readers import open_history
from hunchwork.settings import Location
from hunchwork_modeler.inputs import Inputs
from hunchwork_shared.errors import Invalid
from hunchwork_shared.exports.codebook import codebook
from hunchwork_shared.exports.dataset import Dataset
from hunchwork_shared.exports.frames import needing, to_frame
from hunchwork_shared.exports.sheet import Floats
from hunchwork_shared.history import THE_END, History, Stop
from hunchwork_shared.model_settings import ModelName
from hunchwork_shared.results import QuestionResult, Result
from hunchwork_shared.study import Study

if TYPE_CHECKING:
    import pandas as pd

    from hunchwork.analysis.verification import Check


@dataclass(frozen=True)
class WhatIf:
    participants: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    agents: bool = False
    model: str | None = None

    def __post_init__(self) -> None:
        if self.model not in (None, *get_args(ModelName)):
            raise Invalid(f"There is no model {self.model!r}. Choose {', '.join(get_args(ModelName))}.")


AS_RECORDED = WhatIf()


class Replay:
    """`study` is the whole state. Models are fitted when they are first asked for."""

    def __init__(self, history: History, stop: Stop = THE_END, what_if: WhatIf = AS_RECORDED) -> None:
        self.study: Study = history.fold(stop)
        self.what_if = what_if
        # The positions of the records that were skipped because they are not events.
        self.undecodable = history.undecodable
        self._as_recorded = None
        if what_if != AS_RECORDED:
            self._as_recorded = Inputs.of(self.study)
            leave_out(self.study, what_if.participants, what_if.sources, what_if.agents)
        if what_if.model:
            rules = self.study.rules
            settings = msgspec.structs.replace(rules.model, name=what_if.model)
            self.study.rules = msgspec.structs.replace(rules, model=settings)

    @cached_property
    def result(self) -> Result:
        """What the owner would have been shown at this point."""
        return _result_of(Inputs.of(self.study))

    @cached_property
    def baseline(self) -> Result | None:
        """Where anything was left out or changed, the result without that."""
        return _result_of(self._as_recorded) if self._as_recorded else None

    @cached_property
    def data(self) -> Dataset:
        return Dataset(self.study)

    @property
    def counts(self) -> dict[str, int]:
        skips = int(np.isnan(self.data.cells.values).sum())
        agents = {each.id for each in self.study.participants.values() if each.agent}
        return {
            "participants": len(self.study.participants),
            "excluded": len(self.study.excluded),
            "agents": len(agents - self.study.excluded),
            "outcomes": int(np.count_nonzero(~np.isnan(self.y))),
            "questions": len(self.questions),
            "answers": len(self.data.cells.values) - skips,
            "skips": skips,
        }

    @property
    def examples(self) -> list[str]:
        return self.data.examples

    @property
    def questions(self) -> list[str]:
        """The ids of the questions that are not retired."""
        return [column.question.id for column in self.study.open_columns()]

    @cached_property
    def X(self) -> Floats:
        """`examples` by `questions`, with NaN for a blank."""
        return self.data.matrix[:, [column.index for column in self.study.open_columns()]]

    @property
    def y(self) -> Floats:
        """The outcome of each of the `examples`, or NaN."""
        return self.data.outcomes

    def wide(self) -> "pd.DataFrame":
        return to_frame(self.data.wide())

    def long(self) -> "pd.DataFrame":
        """A row whose value is NaN is a skip."""
        return to_frame(self.data.long())

    def codebook(self) -> "pd.DataFrame":
        return to_frame(codebook(self.data, self.data.wide(), skipped="NaN"))

    def ranking(self) -> "pd.DataFrame":
        """The result's questions, each with its effect and that effect's interval."""
        with needing("pandas"):
            import pandas as pd
        return pd.DataFrame(map(_ranked, self.result.questions), columns=_RANKING)

    def as_dict(self) -> dict[str, object]:
        """What `hunchwork replay --json` prints."""
        return {
            "study": self.study.id,
            "position": self.study.position,
            "counts": self.counts,
            "undecodable": self.undecodable,
            "result": msgspec.to_builtins(self.result),
            "baseline": msgspec.to_builtins(self.baseline),
        }

    def __repr__(self) -> str:
        return summary.as_text(self)

    def _repr_html_(self) -> str:
        return summary.as_html(self)


def _result_of(inputs: Inputs) -> Result:
    # Imported here, because scikit-learn takes longer to load than a small study's tables do to make.
    from hunchwork_modeler.publication import fit

    return fit(inputs).result


_RANKING = ("name", "text", "answers", "r2", "significant", "status", "effect", "low", "high")


def _ranked(found: QuestionResult) -> tuple[object, ...]:
    effect = (found.effect.size, found.effect.low, found.effect.high) if found.effect else (np.nan,) * 3
    return found.name, found.text, found.answers, found.r2, found.significant, found.status, *effect


def stop_at(position: int | None, time: datetime | str | None) -> Stop:
    """A time that names no zone is in UTC, so that it means the same on every machine."""
    try:
        moment = datetime.fromisoformat(time) if isinstance(time, str) else time
    except ValueError:
        raise Invalid(f"{time!r} is not a time. Write it as 2027-01-31 or 2027-01-31T18:00+01:00.") from None
    return Stop(
        THE_END.position if position is None else position,
        moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000 if moment else THE_END.time_ms,
    )


def replay(
    source: str | os.PathLike[str] | None = None,
    *,
    study: str | None = None,
    kafka: str | None = None,
    topic: str = Location.topic,
    position: int | None = None,
    time: datetime | str | None = None,
    without_participants: str | Iterable[str] = (),
    without_sources: str | Iterable[str] = (),
    without_agents: bool = False,
    model: ModelName | None = None,
) -> Replay:
    """Fold a study from a data folder or an exported log, or else from `kafka`, without disturbing it."""
    what_if = WhatIf(_names(without_participants), _names(without_sources), without_agents, model)
    stop = stop_at(position, time)
    with open_history(_location(source, study, kafka, topic)) as history:
        return Replay(history, stop, what_if)


def verify(
    source: str | os.PathLike[str] | None = None,
    *,
    study: str | None = None,
    kafka: str | None = None,
    topic: str = Location.topic,
    latest: int | None = None,
) -> list["Check"]:
    """Recompute every published result, or the `latest` few, and compare it with what was published."""
    from hunchwork.analysis import verification

    with open_history(_location(source, study, kafka, topic)) as history:
        return verification.verify(history, latest=latest)


def _location(
    source: str | os.PathLike[str] | None, study: str | None, kafka: str | None, topic: str
) -> Location:
    return Location(None if source is None else Path(source), study, kafka=kafka, topic=topic)


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
