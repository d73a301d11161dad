"""Units that people type after a number, and the exact factors between them."""

from hunchwork_gateway.chat.words import gist

# For each dimension, the size of every unit. "m" is a length or a time, by what is asked for.
_DIMENSIONS = (
    {
        "mm|millimetre|millimeter|milimetro": 0.001,
        "cm|centimetre|centimeter|centimetro": 0.01,
        "m|metre|meter|metro": 1.0,
        "km|kilometre|kilometer|kilometro": 1000.0,
        'in|inch|inches|"|pulgada': 0.0254,
        "ft|foot|feet|pie": 0.3048,
        "mi|mile|milla": 1609.344,
    },
    {
        "g|gram|gramo": 0.001,
        "kg|kilo|kilogram|kilogramo": 1.0,
        "lb|pound|libra": 0.45359237,
        "st|stone": 6.35029318,
    },
    {"sec|second|segundo": 1.0, "m|min|minute|minuto": 60.0, "h|hr|hour|hora": 3600.0},
    # Apart from hours, since a day of work or of sleep is not 24 of them.
    {"day|dia": 1.0, "week|semana": 7.0},
    {"month|mes|meses": 1.0, "y|yr|year|years old|año": 12.0},
    {"ml|millilitre|milliliter": 0.001, "l|litre|liter|litro": 1.0},
    {"%|percent|per cent|por ciento": 1.0},
    {"$|usd|dollar|dolar|dolares": 1.0},
    {"€|eur|euro": 1.0},
    {"£|gbp": 1.0},
)
_SIZES = [
    {
        spelling: size
        for names, size in dimension.items()
        for name in names.split("|")
        for spelling in ((name, name + "s") if len(name) > 1 else (name,))
    }
    for dimension in _DIMENSIONS
]


def factor(given: str, wanted: str) -> float | None:
    """How many of `wanted` make one of `given`, or None if that is not certain."""
    given, wanted = gist(given), gist(wanted)
    if given and (wanted == given or (len(given) > 1 and wanted == given + "s")):
        return 1.0
    if given == "m" and _SIZES[0].get(wanted, 0) > 1:
        return None  # among kilometres or miles, it may be short for miles
    return next((each[given] / each[wanted] for each in _SIZES if given in each and wanted in each), None)
