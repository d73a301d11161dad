"""The demo: a BMI study, and a simulated crowd that replays a public survey (see CREDIT.md)."""
