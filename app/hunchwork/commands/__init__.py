"""One module for each subcommand: its options and its output."""
