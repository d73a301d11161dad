"""The demos: a study of each kind, with a simulated crowd that works from public data (see CREDIT.md)."""
