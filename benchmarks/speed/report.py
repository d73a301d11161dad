"""Prints figures as Markdown, and at the end each target beside what was measured."""


class Report:
    def __init__(self):
        self._targets = []

    def table(self, heading, columns, rows):
        lines = [columns, ["---", *["---:"] * (len(columns) - 1)], *rows]
        print(f"\n## {heading}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)

    def at_least(self, name, measured, goal, form="{:.2f}"):
        self._note(name, f"at least {form.format(goal)}", form.format(measured), measured >= goal)

    def at_most(self, name, measured, goal, form="{:.2f}"):
        self._note(name, f"at most {form.format(goal)}", form.format(measured), measured <= goal)

    def print_targets(self):
        self.table("Targets", ["", "Target", "Measured", ""], self._targets)

    def _note(self, name, goal, measured, is_met):
        self._targets.append([name, goal, measured, "met" if is_met else "MISSED"])
