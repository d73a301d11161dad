"""What an analyst does with a log: replay it, check what was published, and move it."""
