"""Every figure under "Limits" in docs/reference.md is the code's."""

import re

from msgspec import inspect

from hunchwork.running import application_log, connections
from hunchwork_gateway import rate_limits, web
from hunchwork_gateway.chat import switchboard
from hunchwork_gateway.ownership import access, roles, seeding, spreadsheet_reader
from hunchwork_gateway.pages import chat
from hunchwork_gateway.pages.owner import settings
from hunchwork_gateway.participation import common, survey
from hunchwork_gateway.reminders import by_email
from hunchwork_shared import examples, formula, numbers, questions, study_file
from hunchwork_shared.rules import Rules
from hunchwork_shared.tables import confined, limits
from tests.docs.manual import section
from tests.guards.stage import DEFAULT_LIMITS as RATES

PAGE = section("reference.md", "Limits")
UNITS = {"KB": 1 << 10, "MB": 1 << 20}
RULES = {field.name: field.type for field in inspect.type_info(Rules).fields}

IN_THE_CODE = {
    "Joins to a study from one network, a day": RATES.joins_per_day,
    "Joins to a study from all networks, a day": RATES.joins_per_day * rate_limits.NETWORKS_AT_FULL_RATE,
    "Writes by a participant, a minute": RATES.writes_per_minute,
    "Writes by a participant, a day": RATES.writes_per_minute * rate_limits.MINUTES_AT_FULL_RATE,
    "Proposals by a survey's participant, an hour": RATES.proposals_per_hour,
    "Confirmation emails for a person or a mailbox, a day": by_email.CONFIRMATIONS_PER_PERSON,
    "Confirmation emails from one network, a day": by_email.CONFIRMATIONS_PER_NETWORK,
    "Application log entries from one line of code, a minute": application_log.ENTRIES_PER_MINUTE,
    "Address and headers": connections.MAX_HEAD_BYTES,
    "Requests waiting on one connection": connections.MOST_PIPELINED,
    "Time to send a request": connections.REQUEST_TIMEOUT_S,
    "Body": web.MAX_BODY_BYTES,
    "Body of a settings form": settings.MAX_FORM_BYTES,
    "Body of a Telegram update": chat.LARGEST_UPDATE_BYTES,
    "Uploaded spreadsheet or study file": seeding.MAX_UPLOAD_BYTES,
    "Memory to read a spreadsheet": confined.MEMORY_BYTES,
    "Time to read a spreadsheet": spreadsheet_reader.MOST_SECONDS,
    "Questions in a spreadsheet, unpacked": confined.ENTRIES_BYTES,
    "Question": questions.MAX_TEXT_LENGTH,
    "Option or unit": inspect.type_info(questions.Label).max_length,
    "Example, or its evidence": examples.MAX_DESCRIPTION_LENGTH,
    "Moderator's reason": roles.MAX_REASON_LENGTH,
    "Email address or recruitment id": common.MAX_CONTACT_LENGTH,
    "Typed number": numbers._LONGEST,
    "Formula": formula.MAX_FORMULA_LENGTH,
    "Study's title": RULES["title"].max_length,
    "Study's description": RULES["description"].max_length,
    "Consent text": RULES["consent"].max_length,
    "Options of a question": questions.MAX_OPTIONS,
    "Questions of a study": study_file.MAX_QUESTIONS,
    "Targets of a panel": study_file.MAX_TARGETS,
    "Proposals waiting in a survey": survey.MOST_WAITING,
    "Rejected proposals of one person in a survey": survey.MOST_REJECTED,
    "Invitations made at once": access.MAX_INVITATIONS,
    "Callers that one allowance remembers": rate_limits.MOST_CALLERS,
    "Telegram chats remembered before they join": switchboard.MOST_LOBBIES,
    "Bytes of a study file": study_file.MAX_FILE_BYTES,
    "Bytes of a table": limits.FILE_BYTES,
    "Bytes of a workbook, unpacked": limits.UNPACKED_BYTES,
    "Rows": limits.ROWS,
    "Columns": limits.COLUMNS,
    "Rows × columns": limits.CELLS,
    "Cells set aside": limits.SET_ASIDE,
    "Owner's or administrator's link": access.TOKEN_LIFE_DAYS,
    "Email link that confirms an address": by_email.LIFE_DAYS["confirm"],
    "Email link back to a study": by_email.LIFE_DAYS["back"],
}


def test_the_tables_state_the_codes_limits():
    rows = re.findall(r"^\| ([^|]+) \| ([\d,]+) ?(\w*) \|", PAGE, re.MULTILINE)
    stated = {what: int(figure.replace(",", "")) * UNITS.get(unit, 1) for what, figure, unit in rows}
    assert stated == IN_THE_CODE


def test_so_does_the_text():
    text = " ".join(PAGE.split())
    assert f"at most {2 * RATES.joins_per_day:,} participants" in text
    assert f"IPv6 /{rate_limits.IPV6_PREFIX}," in text
