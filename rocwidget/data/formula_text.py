"""The text of a formula, before anything evaluates it: which words are columns, and which terms are harmless."""

import ast
import re
from collections.abc import Collection, Hashable, Sequence

from .table import Table
from .terms import ALIAS, Term, alias

_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_TOKEN = re.compile(
    rf"`(?P<ticked>[^`]*)`|\bQ\(\s*(?P<literal>{_STRING})\s*\)|{_STRING}"
    r"|(?<![\w.])(?P<bare>[^\W\d][\w.]*)(?P<not_data>(?=\s*(\(|=(?!=))))?"
    r"|(?P<dot>(?<![\w.)\]`])\.(?![\w.]))"
)
_PYTHON_WORDS = {"True", "False", "None", "and", "or", "not", "in", "if", "else", "int", "float", "str", "bool"}

DOCUMENTED_TRANSFORMS = ("log", "logit", "sqrt", "I", "poly", "C", "bs", "cr", "center", "scale", "contr.treatment")
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.operator, ast.unaryop, ast.cmpop, ast.keyword, ast.Load)


def with_aliases(table: Table, text: str, functions: Collection[str], others: Sequence[Hashable] = ()) -> str:
    """`text` with an alias for each column, and the sum of the `others` for a dot."""
    known = {str(name).strip() for name in table.names}

    def substitute(token: re.Match[str]) -> str:
        if token["dot"]:
            return f"({' + '.join(map(alias, others)) or 1})"
        if token["ticked"] is not None or token["literal"]:
            return alias(table.resolve(ast.literal_eval(token["literal"]) if token["literal"] else token["ticked"]))
        word, could_be_data = token["bare"], token["not_data"] is None
        if word is None:
            return token[0]
        if word in known and could_be_data:
            return alias(table.resolve(word))
        root, dot, attribute = word.partition(".")
        if dot and root in known and root not in functions and not could_be_data:
            return f"{alias(table.resolve(root))}.{attribute}"
        if could_be_data and root not in functions and word not in _PYTHON_WORDS:
            # It can only be a misspelt column, which this refuses by name.
            table.resolve(word)
        return word

    return _TOKEN.sub(substitute, text)


def has_dot(text: str) -> bool:
    return any(token["dot"] for token in _TOKEN.finditer(text))


def is_harmless(term: Term) -> bool:
    """Whether the term is only arithmetic on columns and the documented transforms, and so can run no other code."""
    try:
        return all(_is_harmless(ast.parse(factor, mode="eval").body) for factor in term.factors)
    except (SyntaxError, RecursionError):
        return False


def _is_harmless(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in DOCUMENTED_TRANSFORMS and all(map(_is_harmless, [*node.args, *node.keywords]))
    if isinstance(node, ast.Name):
        return bool(ALIAS.fullmatch(node.id))
    if isinstance(node, ast.Constant):
        return True
    if isinstance(node, ast.List | ast.Tuple):
        return all(map(_is_harmless, node.elts))
    if isinstance(node, ast.BinOp) and not (_is_number_or_column(node.left) and _is_number_or_column(node.right)):
        return False
    if (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Pow | ast.LShift)
        and not ALIAS.search(ast.unparse(node))
    ):
        # A power of two constants can fill the memory.
        return False
    return isinstance(node, _ARITHMETIC) and all(map(_is_harmless, ast.iter_child_nodes(node)))


def _is_number_or_column(node: ast.AST) -> bool:
    """Multiplying text or a list repeats it, which can fill the memory too."""
    if isinstance(node, ast.Constant):
        return isinstance(node.value, int | float)
    return not isinstance(node, ast.List | ast.Tuple)
