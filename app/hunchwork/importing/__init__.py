"""What `hunchwork import` adds to a log: a survey's participants, a panel's examples, or a backup."""
