"""Reminders for those who ask for them, by email or Telegram."""
