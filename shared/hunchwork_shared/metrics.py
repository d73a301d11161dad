"""What an operator can watch. No label holds anything about a person."""

from prometheus_client import Counter, Gauge, Histogram

LAG = Gauge("hunchwork_lag_events", "Events in the log that this process has yet to fold.")
UNDECODABLE = Gauge("hunchwork_undecodable_records", "Records that were skipped because they are not events.")
HALTED = Gauge("hunchwork_halted_studies", "Studies halted by an event that is too new or cannot be folded.")
SNAPSHOT_AGE = Gauge(
    "hunchwork_snapshot_age_seconds", "How long the stalest snapshot has been behind its study.", ["service"]
)
CYCLE = Histogram(
    "hunchwork_cycle_seconds",
    "One step of a service for one study. The modeler's is a whole fit.",
    ["service"],
    buckets=(0.001, 0.01, 0.1, 0.5, 1, 2, 5, 15, 60, 300),
)
FAILURES = Counter(
    "hunchwork_step_failures", "Steps that raised an error, and will be tried again.", ["service"]
)
ANSWER = Histogram(
    "hunchwork_answer_seconds",
    "From receiving an answer until it is durable and folded, or refused.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
