"""The moderation service: verdicts on proposed questions."""
