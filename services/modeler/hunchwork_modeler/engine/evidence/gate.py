"""The one gate behind the verdict and every significant question.

It has two doors: the questions, and a model's predictions of examples that it had not seen. On pure
noise their chances of opening add up to at most 5%.
"""

from dataclasses import dataclass

from hunchwork_modeler.engine.arrays import Mask


@dataclass(frozen=True)
class Evidence:
    """What came through the questions' door. No question is significant unless it is open."""

    is_open: bool
    significant: Mask
