"""Two common shapes of statement that can be folded, though statements like them cannot."""

import ast

from .names import assigned

_FILLS = {("[]", "append"): ast.ListComp, ("set()", "add"): ast.SetComp}
_NOT_IN_A_COMPREHENSION = (ast.NamedExpr, ast.Yield, ast.Lambda, ast.Starred)


def as_comprehension(before: ast.stmt, loop: ast.For, read_outside: set[str]) -> ast.stmt | None:
    """`name = []`, and a loop that only appends to it under any tests, as one assignment.

    Likewise for a set. `read_outside` has the loop's variables that other code reads.
    """
    tests = []
    body = loop.body
    while len(body) == 1 and isinstance(body[0], ast.If) and not body[0].orelse:
        tests.append(body[0].test)
        body = body[0].body
    match before, body, loop.orelse:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=empty),
            [ast.Expr(ast.Call(ast.Attribute(ast.Name(id=owner), method), [item], []))],
            [],
        ) if name == owner and (ast.unparse(empty), method) in _FILLS:
            kind = _FILLS[ast.unparse(empty), method]
        case _:
            return None

    value = kind(item, [ast.comprehension(loop.target, loop.iter, tests, is_async=0)])
    for node in ast.walk(value):
        if isinstance(node, _NOT_IN_A_COMPREHENSION) or getattr(node, "id", None) == name:
            return None
    if read_outside & assigned(loop.target):
        return None  # A comprehension leaves no target behind.
    assignment = ast.Assign([ast.Name(name, ast.Store())], ast.copy_location(value, loop))
    return ast.copy_location(assignment, loop)


def lengths_matched(statement: ast.Match) -> list[int] | None:
    """If each case is `_` or takes only sequences of one length, those lengths."""
    lengths = []
    patterns = [case.pattern for case in statement.cases]
    for pattern in patterns:
        match pattern:
            case ast.MatchOr(patterns=choices):
                patterns += choices
            case ast.MatchSequence(patterns=items) if ast.MatchStar not in map(type, items):
                lengths.append(len(items))
            case ast.MatchAs(name=None):
                pass
            case _:
                return None
    return lengths
