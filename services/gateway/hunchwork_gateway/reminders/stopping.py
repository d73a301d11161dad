"""Turning reminders off, from wherever it is asked."""

from hunchwork_gateway.participation import Participation


async def turn_off(me: Participation) -> None:
    """An email address has no other use, so it goes too."""
    if me.reminders:
        await me.prefer(me.is_credited, None)
    if me.contact("email"):
        await me.give_contact("email", None)
