"""Jinja, set up once for each language.

As it comes, Jinja would spend most of a page's time on looking up fixed text and on its own way of calling
a function. Here fixed text is translated as a template is compiled, and a call is a plain call.
"""

import operator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

from hunchwork_gateway import language, wording
from hunchwork_gateway.pages.model_notes import model_note
from hunchwork_gateway.pages.visits import embedding


def render(template: str, context: dict[str, object]) -> str:
    """In the reader's language."""
    return _environment(language.current()).get_template(template).render(context)


@cache
def _environment(_language: str) -> Environment:
    environment = _Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        cache_size=-1,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=_gettext, ngettext=_ngettext, say=wording, language=language.current, autofocus=_autofocus
    )
    environment.filters.update(
        figure=language.figure,
        percent=language.percent,
        whole=language.whole,
        typed=language.typed,
        model_note=model_note,
    )
    return environment


def _gettext(message: str, /, **values: object) -> Markup:
    return _filled(language.lookup(message), values)


def _ngettext(one: str, many: str, number: int, /, **values: object) -> Markup:
    return _filled(language.lookup_plural(one, many, number), {"num": number, **values})


def _filled(html: str, values: dict[str, object]) -> Markup:
    """The catalogues are trusted, and the values are not."""
    return Markup(html % {name: escape(value) for name, value in values.items()})


def _autofocus() -> str:
    """Browsers refuse the attribute in another site's frame."""
    return "" if embedding.get() else "autofocus"


class _FixedText(NodeTransformer):
    def visit_Call(self, call: nodes.Call) -> nodes.Node:
        match call:
            case nodes.Call(
                node=nodes.Name(name="_"), args=[nodes.Const(value=message)], kwargs=[], dyn_kwargs=None
            ):
                return nodes.TemplateData(str(_gettext(message)), environment=call.environment)
        return self.generic_visit(call)


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(_FixedText().visit(node), frame)

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.write("environment.plain_call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


class _Environment(Environment):
    code_generator_class = _Compiler
    plain_call: Any = operator.call

    def make_globals(self, d: Any) -> dict[str, Any]:
        """Every render copies them, which is slow for Jinja's own ChainMap."""
        return {**self.globals, **(d or {})}
