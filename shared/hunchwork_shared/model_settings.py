"""How a study is modelled: the `[model]` table of a study file, and the options of `fit`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

ModelName = Literal[
    "crowd",
    "linear",
    "boosting",
    "sparse-trees",
    "sparse-ridge",
    "sparse-kernel",
    "sparse-neighbours",
]


class ModelSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: ModelName = "crowd"
    # Ids of the only questions to use; empty means all.
    questions: tuple[str, ...] = ()
    min_answers: Annotated[int, Meta(ge=0)] = 0
    # A crowd's question that alone predicts more than this share of the outcome goes to the moderator.
    dominant_r2: Annotated[float, Meta(gt=0, le=1)] = 0.5
    confidence: Annotated[float, Meta(gt=0, lt=1)] = 0.9
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
