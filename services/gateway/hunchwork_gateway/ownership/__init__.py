"""Everything that those who run a study can do, for the pages and the API alike.

A function that takes an `Ownership` is the owner's alone. A `Moderator` can only decide on proposals.
"""

from hunchwork_gateway.ownership.access import issue_invitations, issue_owner_token
from hunchwork_gateway.ownership.roles import Moderator, Ownership

__all__ = ["Moderator", "Ownership", "issue_invitations", "issue_owner_token"]
