"""Reading one study back from a log, and writing it out. The gateway and the command line share this."""
