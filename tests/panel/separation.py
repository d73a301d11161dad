"""Separation of duties in a panel."""

from collections import Counter

from hunchwork_shared.events import TaskAssigned


def assert_separation(study, events):
    """Worked out afresh from the tasks, not from the counters that the fold keeps."""
    tasks = study.panel.tasks
    small = {event.task for event in events if isinstance(event, TaskAssigned) and event.small_group}
    held = Counter(task.participant for task in tasks.values() if task.status == "held")
    assert max(held.values(), default=0) <= 2
    saw_evidence = {(task.example, task.participant) for task in tasks.values() if task.kind == "vote"}
    cells = Counter()
    for task in tasks.values():
        for item in (task.example, task.question):
            assert item not in tasks or tasks[item].participant != task.participant
        if task.kind == "answer" and task.status != "withdrawn":
            cells[task.example, task.question, task.participant] += 1
            assert task.id in small or (task.example, task.participant) not in saw_evidence
    assert max(cells.values(), default=1) == 1
