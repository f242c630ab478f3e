"""The syntax tree of a function, if its source can be shown to be what is running."""

import __future__

import ast
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda

_FUTURE_FLAGS = __future__.annotations.compiler_flag


def definition_of(function: FunctionType) -> Definition | None:
    """A new syntax tree for a function, or None if it has no source.

    A file may have been edited since it was imported. So the source counts only if it compiles to
    just the code that the function has.
    """
    code = function.__code__
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    with warnings.catch_warnings(action="ignore"):  # The user saw them when the file first ran.
        try:
            module = ast.parse(source)
            for statement in module.body:
                found = [node for node in ast.walk(statement) if _may_define(node, code)]
                # A notebook compiles each statement alone, which can give other code.
                units = [module, ast.Module([statement], [])]
                if found and any(code in _codes_in(unit, code) for unit in units):
                    return _innermost(found)
        except SyntaxError:
            pass
    return None


def _codes_in(module: ast.Module, like: CodeType) -> Iterator[CodeType]:
    flags = like.co_flags & _FUTURE_FLAGS
    codes = [compile(module, like.co_filename, "exec", flags, dont_inherit=True)]
    for code in codes:
        yield code
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]


def _may_define(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first_line = min([node.lineno, *[each.lineno for each in node.decorator_list]])
        return (node.name, first_line) == (code.co_name, code.co_firstlineno)
    if not isinstance(node, ast.Lambda) or code.co_name != "<lambda>":
        return False
    # Several lambdas can share a line, so this goes by the columns of the instructions.
    body = node.body
    starts = [
        (line, column)
        for line, _, column, end_column in code.co_positions()
        if line and column is not None and end_column
        if (line, column) != (node.lineno, node.col_offset)
    ]
    first = body.lineno, body.col_offset
    last = body.end_lineno, body.end_col_offset
    is_inside = bool(starts) and all(first <= start < last for start in starts)
    return node.lineno == code.co_firstlineno and is_inside


def _innermost(nodes: list[ast.AST]) -> Definition | None:
    """`ast.walk` gives a node before those inside it."""
    node = nodes[-1]
    return node if isinstance(node, ast.FunctionDef | ast.Lambda) else None
