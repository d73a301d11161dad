"""A study written out: its log, a backup or a table. The gateway and the command line share this."""
