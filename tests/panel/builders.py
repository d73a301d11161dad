"""A panel driven by hand: the real fold and scheduler, on a fake clock."""

from hunchwork_scheduler.service import SCHEDULER
from hunchwork_shared.authors import Author
from hunchwork_shared.examples import Example
from hunchwork_shared.questions import Question
from tests.studies.builders import History

PANEL = """
id = "cars"
kind = "panel"
title = "What is this car worth?"
moderation = "auto"

[outcome]
name = "Price"
min = 100
max = 100000

[[targets]]
id = "mine"
description = "Car number 10"

[[questions]]
id = "miles"
text = "How many miles has it done?"
type = "number"

[panel]
task_minutes = 1
"""


class PanelHistory(History):
    def __init__(self, people, settings="examples = 10\nquestions = 3", text=PANEL):
        super().__init__(text + settings)
        self.now_ms, self.panel = 0, self.study.panel
        for number in range(people):
            self.arrive(f"p{number}")

    def author(self, name):
        return Author("cars", name, self.now_ms)

    def arrive(self, name):
        self.add(self.author(name).joins("api", 0))

    def schedule(self):
        """Accept every proposal, and step the scheduler until it owes nothing. All it decides must count."""
        self.add(
            *(self.author("moderation").accepts("screening", each.item) for each in self.study.undecided())
        )
        while (owed := SCHEDULER.step(self.study, self.now_ms)).decisions:
            for decision in owed.decisions:
                assert self.studies.admits(decision)
                self.add(decision)
        return owed.snapshot.work_left

    def reply(self, task, value):
        self.add(self.author(task.participant).does_task(task.id, 0, value, None))

    def do_honestly(self, task):
        author = self.author(task.participant)
        if task.kind == "propose_question":
            self.add(author.proposes(Question(id=task.id, text=f"Question {task.id}?", type="number"), None))
        elif task.kind == "propose_example":
            example = Example(id=task.id, description=f"Car {task.id}", evidence="Sold.", source="press")
            self.add(author.proposes_example(example))
        else:
            self.reply(task, 1000.0 * (1 + self.panel.rows[task.example].index))

    def run(self, behave=None, until=lambda: False):
        """Everyone does all that they hold, until there is nothing left."""
        while (left := self.schedule()) and self.panel.held() and not until():
            for task in self.panel.held():
                (behave or self.do_honestly)(task)
        return left

    def tasks(self, kind, status="done"):
        return [task for task in self.panel.tasks.values() if (task.kind, task.status) == (kind, status)]
