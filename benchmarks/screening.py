"""Replay a study's proposals through screening, and compare its flags with the moderators' decisions.

The CSV file has the columns `type` and `text`, in the order proposed, and may have `decision`
("approved" or "rejected"). Each proposal is screened against those approved before it.
"""

import argparse
import csv
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

from hunchwork_moderation.screening import RULES, Context, screen
from hunchwork_shared.questions import Question

LARGE_STUDY = 5_000


def replay(proposals: list[tuple[Question, str]], context: Context, show: bool) -> None:
    totals = Counter(decision for _, decision in proposals)
    counts: Counter[tuple[str, str]] = Counter()
    for question, decision in proposals:
        rules = [flag.rule for flag in screen(question, context)]
        counts.update((rule, decision) for rule in ([*rules, "any rule"] if rules else []))
        if show and (rules or decision == "rejected"):
            print(f"{decision:9}{', '.join(rules) or 'not flagged'}: {question.text!r}")
        if decision == "approved":
            context = replace(context, questions=(*context.questions, question.text))

    print(
        f"{'flagged by':24}" + "".join(f"{f'{total} {decision}':>16}" for decision, total in totals.items())
    )
    for rule in [*(flag.rule for flag in RULES), "any rule"]:
        cells = (f"{counts[rule, each]} ({counts[rule, each] / total:.1%})" for each, total in totals.items())
        print(f"{rule:24}" + "".join(f"{cell:>16}" for cell in cells))


def time_large_study(questions: list[Question], context: Context) -> None:
    """Against made-up questions, each the start of one proposal and the end of another."""
    rng = random.Random(0)
    wordings = [question.text.split() for question in questions]
    pairs = ((rng.choice(wordings), rng.choice(wordings)) for _ in range(LARGE_STUDY))
    texts = tuple(" ".join(start[: len(start) // 2] + end[len(end) // 2 :]) for start, end in pairs)
    context = replace(context, questions=texts)
    times_ms = []
    for question in questions:
        started_s = time.process_time()
        screen(question, context)
        times_ms.append(1000 * (time.process_time() - started_s))
    first, *later = times_ms
    print(
        f"CPU time against {LARGE_STUDY:,} questions: {first:.0f} ms for the first proposal, "
        f"then a median of {median(later):.1f} ms and at most {max(later):.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proposals", type=Path)
    parser.add_argument("--outcome", nargs="*", default=[], help="the outcome's name and aliases")
    parser.add_argument("--ingredients", nargs="*", default=[])
    parser.add_argument("--embeddings", action="store_true")
    parser.add_argument("--show", action="store_true", help="print what was flagged or rejected")
    arguments = parser.parse_args()

    with arguments.proposals.open(encoding="utf-8", newline="") as file:
        proposals = [
            (Question(text=row["text"], type=row["type"]), row.get("decision", "approved"))
            for row in csv.DictReader(file)
        ]
    context = Context(
        outcome_names=tuple(arguments.outcome),
        ingredients=tuple(arguments.ingredients),
        embeddings=arguments.embeddings,
    )
    replay(proposals, context, arguments.show)
    time_large_study([question for question, _ in proposals], context)


if __name__ == "__main__":
    main()
