"""Tables as people save them: CSV or XLSX, wide or long, with an optional codebook."""

from hunchwork_shared.tables.columns import SetAside
from hunchwork_shared.tables.long import LongTable, read_long
from hunchwork_shared.tables.wide import WideTable, read_wide

__all__ = ["LongTable", "SetAside", "WideTable", "read_long", "read_wide"]
