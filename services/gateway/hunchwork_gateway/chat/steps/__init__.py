"""The points at which a conversation waits for a reply. Each asks one thing, and says what follows."""

from hunchwork_gateway.chat.steps.account import Deleting, Reconsenting, Reminding
from hunchwork_gateway.chat.steps.answering import Asking, Citing
from hunchwork_gateway.chat.steps.outcome import ChoosingForm, GivingField, GivingOutcome, GivingReading
from hunchwork_gateway.chat.steps.proposing import (
    AnsweringOwn,
    ChoosingType,
    DescribingExample,
    Detailing,
    ListingOptions,
    WordingQuestion,
)
from hunchwork_gateway.chat.steps.resting import Stopped, Waiting

AnyStep = (
    Waiting
    | Stopped
    | Reconsenting
    | Reminding
    | Deleting
    | GivingOutcome
    | ChoosingForm
    | GivingField
    | GivingReading
    | Asking
    | Citing
    | WordingQuestion
    | ChoosingType
    | Detailing
    | ListingOptions
    | AnsweringOwn
    | DescribingExample
)
