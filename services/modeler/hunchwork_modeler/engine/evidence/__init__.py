"""Whether the answers have anything to do with the outcome, beyond what chance would show."""
