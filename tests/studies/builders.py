"""Studies built straight from events, without a log."""

from hunchwork_shared.authors import Author
from hunchwork_shared.codec import encode
from hunchwork_shared.fold import Studies
from hunchwork_shared.study_edits import edits
from hunchwork_shared.study_file import parse_study

STUDY = """
id = "bmi"
kind = "survey"
title = "What predicts body mass index?"
moderation = "auto"

[outcome]
name = "BMI"
min = 10
max = 80

[[questions]]
id = "cooking"
text = "How many days a week do you cook at home?"
type = "number"
min = 0
max = 7

[[questions]]
id = "dog"
text = "Do you have a dog?"
type = "yes_no"

[[questions]]
id = "sleep"
text = "I sleep well."
type = "likert"

[[questions]]
id = "commute"
text = "How do you get to work?"
type = "choice"
options = ["Walk", "Bus", "Car"]
"""


def author(actor, study="bmi"):
    return Author(study, actor, 0)


OWNER = author("owner")


class History:
    """Every event passes through JSON, as it would through a log."""

    def __init__(self, text=STUDY):
        self.studies, self.events = Studies(), []
        self.id = parse_study(text).id
        self.add(*edits(None, parse_study(text), author("owner", self.id)))

    @property
    def study(self):
        return self.studies.get(self.id)

    def add(self, *events):
        for event in events:
            self.events.append(event)
            self.studies.fold_record(encode(event), len(self.events))

    def join(self, name, outcome=25.0, **answers):
        person = author(name)
        self.add(person.joins("api", 0))
        if outcome is not None:
            self.add(person.reports(0, outcome))
        self.add(*(person.replies(question, 0, value) for question, value in answers.items()))
        return person

    def edit(self, text):
        self.add(*edits(self.study, parse_study(text), author("owner", self.id)))

    def answers(self, name):
        return self.study.answers(self.study.participants[name])
