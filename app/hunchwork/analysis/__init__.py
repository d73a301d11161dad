"""What an analyst does with a log: replay it, and check what was published."""
