"""The commented study files that a new study can start from."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import Template

_FOLDER = Path(__file__).parent
TEMPLATE_NAMES = sorted(path.stem for path in _FOLDER.glob("*.toml"))


def template_text(name: str) -> str:
    this_month = datetime.now(UTC).date().replace(day=1)
    return Template((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")).safe_substitute(
        a_year_ago=this_month.replace(year=this_month.year - 1), last_month=this_month - timedelta(days=1)
    )
