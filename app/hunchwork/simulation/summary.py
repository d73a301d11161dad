"""A simulation's report, in words and columns."""

from hunchwork.simulation.charts import text_chart
from hunchwork.simulation.report import Look, PanelReport, Report, Target

LISTED_TARGETS = 10
ENDINGS = {
    "size": "The panel reached its planned size",
    "exhausted": "The panel ran out of examples or questions before its planned size",
    "no_agreement": "The panel stopped early, unable to agree on labels,",
    None: "The panel did not finish: it was left waiting for more people",
}
_ROW = "{:>8}  {:>8}  {:>6}  {:>12}  {:>11}  {}"


def summarise(report: Report) -> str:
    lines = [
        f"A simulated {report.kind}. People: {report.people:,}. Questions: {report.questions:,}. "
        f"Rows held back: {report.held_back:,}.",
        "",
        _ROW.format("Examples", "Answers", "Own R²", "Held-back R²", "Significant", "Verdict"),
        *map(_row, report.looks),
        "",
        text_chart(report.looks),
        "",
        *(_about_panel(report.panel, report.people) if report.panel else ()),
        _when_signal(report.looks),
        "This is one run. Before you rely on it, see how much it changes with --seed.",
    ]
    return "\n".join(lines)


def _row(look: Look) -> str:
    own, held_back = ("-" if r2 is None else f"{r2:.2f}" for r2 in (look.r2, look.held_back_r2))
    verdict = look.verdict.replace("_", " ")
    return _ROW.format(
        f"{look.examples:,}", f"{look.answers:,}", own, held_back, look.significant_questions, verdict
    )


def _when_signal(looks: list[Look]) -> str:
    since = max((at + 1 for at, look in enumerate(looks) if look.verdict != "signal"), default=0)
    if since == len(looks):
        return "The study ended without a signal."
    first = looks[since]
    return f"The study showed a signal from {first.examples:,} examples and {first.answers:,} answers on."


def _about_panel(panel: PanelReport, people: int) -> list[str]:
    pruned = f"Pruned at the end: {panel.honest_pruned} of {people - panel.liars} honest people"
    return [
        f"{ENDINGS[panel.ending]} after {panel.tasks:,} tasks: {panel.tasks / people:,.0f} a person, "
        f"and at most {panel.most_tasks_for_one:,}.",
        f"{pruned}, and {panel.liars_pruned} of {panel.liars} liars." if panel.liars else f"{pruned}.",
        *map(_about_target, panel.targets[:LISTED_TARGETS]),
        *(["--json lists the other targets."] if len(panel.targets) > LISTED_TARGETS else ()),
    ]


def _about_target(target: Target) -> str:
    interval = "" if target.low is None else f" ({target.low:,.5g} to {target.high:,.5g})"
    return f"A target of {target.actual:,.5g} was predicted as {target.value:,.5g}{interval}."
