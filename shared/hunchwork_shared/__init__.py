"""What every service shares: events, rules, the fold, snapshots, logs and runners."""
