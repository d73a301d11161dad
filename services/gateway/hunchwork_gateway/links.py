"""Where the pages are, for whoever makes a link to one."""

from hunchwork_shared.events import DEPLOYMENT

STUDY = "/s/{study}"
ADMIN = "/admin"


def login_path(study_id: str, token: str) -> str:
    """For the study DEPLOYMENT, the administrator's."""
    pages = ADMIN if study_id == DEPLOYMENT else f"{STUDY.format(study=study_id)}/owner"
    return f"{pages}/login?token={token}"


def invitation_path(study_id: str, invitation: str) -> str:
    return f"{STUDY.format(study=study_id)}?invitation={invitation}"
