"""Arithmetic over an outcome's fields. A formula is parsed into a tree and walked, never run as code."""

import ast
import math
import operator
from collections.abc import Callable, Mapping

from hunchwork_shared.errors import Invalid

MAX_FORMULA_LENGTH = 200

Fields = Mapping[str, float]
Formula = Callable[[Fields], float]

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {"abs": abs, "log": math.log, "sqrt": math.sqrt}
_GRAMMAR = "numbers, fields, brackets, + - * / ** and abs(), log(), sqrt()"


def parse_formula(text: str, fields: set[str]) -> Formula:
    """Raise ValueError unless `text` is plain arithmetic that uses exactly these fields."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise ValueError(f"`formula` is longer than {MAX_FORMULA_LENGTH} characters")
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError):
        raise ValueError(f"`formula` is not arithmetic: it takes {_GRAMMAR}") from None
    compute = _build(tree.body, fields)
    if unused := fields - {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}:
        raise ValueError(f"`formula` does not use the field `{min(unused)}`")

    def evaluate(values: Fields) -> float:
        try:
            result = compute(values)
        except (ArithmeticError, ValueError):
            result = math.nan
        if not math.isfinite(result):
            raise Invalid("The outcome cannot be worked out from these values. Please check them.")
        return result

    return evaluate


def _build(node: ast.expr, fields: set[str]) -> Formula:
    match node:
        case ast.Constant(value=int() | float() as number):
            return lambda _: float(number)
        case ast.Name(id=name) if name in fields:
            return operator.itemgetter(name)
        case ast.Name(id=name):
            raise ValueError(f"`formula` uses `{name}`, which is not among `fields`")
        case ast.UnaryOp(op=ast.USub()):
            operand = _build(node.operand, fields)
            return lambda values: -operand(values)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            left, right = _build(node.left, fields), _build(node.right, fields)
            return lambda values: _OPERATORS[type(node.op)](left(values), right(values))
        case ast.Call(func=ast.Name(id=name), args=[only], keywords=[]) if name in _FUNCTIONS:
            argument = _build(only, fields)
            return lambda values: _FUNCTIONS[name](argument(values))
    raise ValueError(f"`formula` cannot hold `{ast.unparse(node)}`: it takes {_GRAMMAR}")
