"""What a worker service is: a function from a study's state to what that state still owes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hunchwork_shared.events import Event
from hunchwork_shared.snapshots import Snapshot
from hunchwork_shared.study import Study


class Owed(NamedTuple):
    snapshot: Snapshot
    decisions: Sequence[Event] = ()
    # When more will be owed even if no event arrives, such as when a task expires.
    again_at_ms: int | None = None


# Slow work, for another process. It must be picklable, and share nothing with the study's state.
Job = Callable[[], Owed]


@dataclass(frozen=True)
class Service:
    name: str
    # The position of the last event that matters to this service: nothing is owed until it moves.
    position: Callable[[Study], int]
    # Given the state and the time in milliseconds. It never changes the state.
    step: Callable[[Study, int], Owed | Job]
    # The least time between two steps for one study, by its kind.
    interval_s: Mapping[str, float]
    # The most of a core that one study's jobs may take.
    job_share: float = 1.0

    def owed(self, study: Study, now_ms: int) -> Owed:
        """Take a step, and do its job in this process."""
        step = self.step(study, now_ms)
        return step if isinstance(step, Owed) else step()
