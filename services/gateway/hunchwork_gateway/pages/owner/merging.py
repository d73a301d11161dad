"""The list of questions that one can be merged into."""

from collections.abc import Sequence

from markupsafe import Markup

from hunchwork_gateway.ownership import Moderator
from hunchwork_shared.questions import Question
from hunchwork_shared.study import Study


def other_options(staff: Moderator, besides: Sequence[Question]) -> Markup:
    """It has every question that is asked, so its HTML is kept from one edit to the next."""
    options = staff.gateway.published.once(staff.study, "options", None, lambda: _options(staff.study))
    left_out = {each.id for each in besides}
    return Markup("".join([option for key, option in options.items() if key not in left_out]))


def _options(study: Study) -> dict[str, Markup]:
    questions = (column.question for column in study.open_columns())
    return {
        each.id: Markup('<option value="{}">{}</option>').format(each.id, each.text) for each in questions
    }
