"""What each setting is called in a form, in the order shown."""

from collections.abc import Mapping
from typing import NamedTuple

from babel import Locale
from msgspec import Struct

from hunchwork_gateway.language import LANGUAGES
from hunchwork_gateway.ownership.administration import NewStudy
from hunchwork_gateway.wording import TYPE_NAMES
from hunchwork_shared.errors import Phrase
from hunchwork_shared.examples import Example
from hunchwork_shared.model_settings import ModelSettings
from hunchwork_shared.outcomes import Field, Form, Outcome, Series
from hunchwork_shared.panel_settings import PanelSettings
from hunchwork_shared.questions import Question
from hunchwork_shared.rules import Recruitment, Requirement, Rules


class Label(NamedTuple):
    text: str
    hint: str = ""
    options: Mapping[str, str] = {}
    # For a list of groups: how many empty ones to offer.
    blank_rows: int = 1


_TITLE = Label(Phrase("Title"), Phrase("Best put as a question, such as “What predicts good sleep?”"))
_DESCRIPTION = Label(Phrase("Description"), Phrase("Shown to people before they join."))
_BOUNDS = {"min": Label(Phrase("Lowest possible")), "max": Label(Phrase("Highest possible"))}
_UNIT = Label(Phrase("Unit"))
_ADDRESS = Phrase("A full address, starting with https://")
_OUTCOME_NAME = Label(Phrase("What is to be predicted?"), Phrase("A short name, such as “BMI” or “Price”."))
_OUTCOME_TYPE = Label(
    Phrase("Type of outcome"), options={key: TYPE_NAMES[key] for key in ("number", "yes_no")}
)
_TARGET_HINT = Phrase("Describe it so that a stranger can answer questions about it.")

_RULES = {
    "title": _TITLE,
    "description": _DESCRIPTION,
    "language": Label(
        Phrase("Language of the pages"),
        Phrase("Questions are shown as they were written."),
        {"": Phrase("Each browser’s own"), **{code: Locale(code).display_name or code for code in LANGUAGES}},
    ),
    "results": Label(
        Phrase("Who can see the results?"),
        options={
            "public": Phrase("Anyone"),
            "participants": Phrase("Participants"),
            "owner": Phrase("Only you"),
        },
    ),
    "consent": Label(
        Phrase("Consent text"),
        Phrase("Any change makes a new version, which participants must agree to before they go on."),
    ),
    "eligibility": Label(
        Phrase("Who may take part"),
        Phrase("Yes/no questions asked before consent. Nothing is stored about anyone who is turned away."),
        blank_rows=2,
    ),
    "feedback": Label(
        Phrase("Give participants feedback"),
        Phrase("Their predicted outcome, their place in the group, and how their peers answered."),
    ),
    "support_url": Label(Phrase("Support link for sensitive questions"), _ADDRESS),
    "joining": Label(
        Phrase("Who can join?"),
        Phrase("Without invitations, one person could join many times."),
        {
            "": Phrase("As usual: anyone in a survey, by invitation in a panel"),
            "open": Phrase("Anyone"),
            "invitation": Phrase("Only people with an invitation"),
        },
    ),
    "agents": Label(
        Phrase("May AI agents join?"),
        options={
            "": Phrase("As usual: in a panel, not in a survey"),
            "true": Phrase("Yes"),
            "false": Phrase("No"),
        },
    ),
    "embed_origins": Label(
        Phrase("Sites that may embed the study"), Phrase("One on each line, such as https://www.example.org")
    ),
    "recruitment": Label(
        Phrase("Recruitment platform"),
        Phrase(
            "For Prolific and the like. Fill in any field to switch it on; clear them all to switch it off."
        ),
    ),
    "moderation": Label(
        Phrase("Which proposals wait for a person?"),
        options={"review": Phrase("All of them"), "auto": Phrase("Only those that screening flags")},
    ),
    "hold_topics": Label(
        Phrase("Topics to hold"),
        Phrase("One on each line. A proposal that mentions one always waits for a person."),
    ),
    "embeddings": Label(
        Phrase("Also look for repeats in other words"),
        Phrase("The server needs the “embeddings” extra. Without it, every proposal waits unscreened."),
    ),
    "free_proposals": Label(Phrase("Proposals that anyone may make")),
    "proposal_share": Label(
        Phrase("Beyond that, one person’s largest share"), Phrase("From 0 to 1, of all the proposals.")
    ),
    "outcome": Label(Phrase("Outcome")),
    "panel": Label(Phrase("Panel")),
    "model": Label(Phrase("Model")),
}

_OUTCOME = {
    "name": _OUTCOME_NAME,
    "type": _OUTCOME_TYPE,
    "unit": _UNIT,
    **_BOUNDS,
    "aliases": Label(
        Phrase("Other names for it"), Phrase("One on each line. A proposal that asks for one is flagged.")
    ),
    "ingredients": Label(
        Phrase("What it follows from"), Phrase("One on each line, such as height and weight for BMI.")
    ),
    "ask": Label(
        Phrase("When do people give it?"),
        options={"first": Phrase("Before any question"), "later": Phrase("Whenever they like")},
    ),
    "forms": Label(
        Phrase("Work it out by formula"),
        Phrase("People fill in one form, such as metric or imperial, instead of typing the outcome."),
    ),
    "series": Label(
        Phrase("Take it from dated readings"),
        Phrase("The outcome is the mean of the readings between these dates."),
    ),
}

_PANEL = {
    "examples": Label(Phrase("Examples to collect"), Phrase("The study finishes at this size.")),
    "questions": Label(Phrase("Questions to collect")),
    "precision": Label(
        Phrase("Finish early at this precision"),
        Phrase("When every target’s interval is within this much either way."),
    ),
    "deadline": Label(Phrase("Deadline (UTC)")),
    "people": Label(
        Phrase("People needed to start"), Phrase("At least five, since nobody checks their own work.")
    ),
    "task_minutes": Label(Phrase("Minutes before a task moves on")),
    "answers_per_cell": Label(
        Phrase("Answers to each question about an example"),
        Phrase("Blank means two in a small group, otherwise three."),
    ),
    "answers_per_target_cell": Label(Phrase("Answers to each question about a target")),
    "label_spread": Label(
        Phrase("How far apart votes may be and still agree"),
        Phrase("In the outcome’s unit. Blank works it out."),
    ),
    "sources": Label(Phrase("Sources that an answer may cite"), Phrase("One on each line.")),
    "reliability": Label(Phrase("Also ask how well established each example is")),
}

_MODEL = {
    "name": Label(
        Phrase("Method"),
        options={
            "crowd": Phrase("Blend for crowd data (recommended)"),
            "linear": Phrase("Linear regression"),
            "boosting": Phrase("Gradient boosting"),
            "sparse-trees": Phrase("Sparse trees"),
            "sparse-ridge": Phrase("Sparse ridge"),
            "sparse-kernel": Phrase("Sparse kernel"),
            "sparse-neighbours": Phrase("Sparse neighbours"),
        },
    ),
    "questions": Label(
        Phrase("Use only these questions"), Phrase("Their ids, one on each line. Blank uses all.")
    ),
    "min_answers": Label(Phrase("Answers that a question needs to be used")),
    "dominant_r2": Label(
        Phrase("Share at which a question is dominant"),
        Phrase("A participant’s question that alone predicts more than this goes to the queue."),
    ),
    "confidence": Label(Phrase("Confidence of intervals"), Phrase("Between 0 and 1.")),
    "seed": Label(Phrase("Random seed"), Phrase("The same data and seed give the same result.")),
}

LABELS: dict[type[Struct], dict[str, Label]] = {
    Rules: _RULES,
    Outcome: _OUTCOME,
    PanelSettings: _PANEL,
    ModelSettings: _MODEL,
    Requirement: {
        "text": Label(Phrase("Question")),
        "answer": Label(Phrase("Answer needed"), options={"true": Phrase("Yes"), "false": Phrase("No")}),
    },
    Recruitment: {
        "id_parameter": Label(Phrase("Name of the id in the link"), Phrase("Letters, digits and _ only.")),
        "completion_code": Label(Phrase("Completion code")),
        "completion_url": Label(Phrase("Completion link"), _ADDRESS),
        "replies": Label(
            Phrase("Replies needed to complete"), Phrase("Or fewer, if nothing is left to ask.")
        ),
    },
    Form: {
        "name": Label(Phrase("Name of the form")),
        "formula": Label(Phrase("Formula"), Phrase("For example: weight / (height / 100) ** 2")),
        "fields": Label(Phrase("Fields"), blank_rows=2),
    },
    Field: {
        "label": Label(Phrase("Label")),
        "id": Label(Phrase("Name in the formula"), Phrase("Small letters, digits and _")),
        "unit": _UNIT,
        **_BOUNDS,
        "default": Label(Phrase("If left blank")),
    },
    Series: {
        "every": Label(Phrase("One reading each"), options={"month": Phrase("Month"), "day": Phrase("Day")}),
        "start": Label(Phrase("First day")),
        "end": Label(Phrase("Last day")),
    },
    Question: {
        "text": Label(Phrase("Question")),
        "type": Label(Phrase("Type of answer"), options=TYPE_NAMES),
        "unit": _UNIT,
        **_BOUNDS,
        "scale": Label(Phrase("Levels of agreement"), options={"5": "5", "7": "7"}),
        "options": Label(Phrase("Options"), Phrase("One on each line. Later on, add new ones at the end.")),
        "core": Label(Phrase("Core question"), Phrase("Asked first, and other effects are adjusted for it.")),
        "sensitive": Label(
            Phrase("Sensitive"),
            Phrase("Comes with a warning and your support link. Nobody sees how others answered."),
        ),
    },
    Example: {"description": Label(Phrase("Description"), _TARGET_HINT)},
    NewStudy: {
        "title": _TITLE,
        "id": Label(
            Phrase("Short name"),
            Phrase("Appears in the study’s address for good. Small letters, digits and hyphens."),
        ),
        "description": _DESCRIPTION,
        "kind": Label(
            Phrase("Kind of study"),
            options={
                "survey": Phrase("Survey: people answer about themselves"),
                "panel": Phrase("Panel: a group answers about examples"),
            },
        ),
        "target": Label(Phrase("The case that you want a prediction for"), _TARGET_HINT),
        "name": _OUTCOME_NAME,
        "type": _OUTCOME_TYPE,
        "unit": _UNIT,
        **_BOUNDS,
    },
}
