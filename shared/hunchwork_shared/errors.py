"""The errors that reach a user, each as a plain sentence."""


class HunchworkError(Exception):
    """Something the user can put right. The message names the cause.

    A sentence that participants may read keeps its `values` apart from its `template`, to be translated.
    """

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template.format(**values) if values else template)
        self.template, self.values = template, values


class Invalid(HunchworkError):
    """The input is malformed or breaks a rule."""


class NotFound(HunchworkError):
    """The input names something that does not exist."""


class Conflict(HunchworkError):
    """The input is well formed, but clashes with what is already recorded."""


class Unavailable(HunchworkError):
    """The log or the snapshot store did not answer. A write may or may not have landed; retry it."""


class Halted(HunchworkError):
    """The study would be misread: it holds events of a newer format, or only part of a backup."""


class Phrase(str):
    """A value of an error that is the product's own wording, and so is translated with it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> "Phrase":
        phrase = super().__new__(cls, template.format(**values) if values else template)
        phrase.template, phrase.values = template, values
        return phrase
