"""Making a copy of a function in which loops over cards can be folded.

The copy means what the function means, but some of its expressions may give a view in place of a
real value. Such an expression is *lazy*. A lazy one may stand only where this file says so: as a
variable's value, a test, a loop's source, or an argument of one of the `Operations`. Everywhere
else it is wrapped in `real`, so no view ever reaches code that does not know of them. For example:

    suits = [card.suit for card in hand]
    return suits.count("H") + 1

becomes, with `ops` for the `Operations`:

    each = lambda items: (ops.real(card).suit for card in items)
    suits = ops.collect("list", ops.generator(hand, each))
    return ops.binary("Add", ops.call(ops.method(suits, "count"), "H"), 1)

A function with any syntax that is not listed here has no copy, and is run as it is.
"""

import ast
import copy
from collections.abc import Iterable
from types import CellType, CodeType, FunctionType
from typing import Any

from .names import assigned, read_outside
from .patterns import as_comprehension, lengths_matched
from .source import Definition, definition_of

OPERATIONS = "<operations>"
"""The copy's variable for them. No user's variable can have this name, or those below."""
_ITEMS = "<items>"
_BODY = "<loop>"
_EXIT = "<exit>"

BREAK = "break"
RETURN = "return"
"""A loop's body answers None to go on, and otherwise one of these with a value."""

_KNOWN_SYNTAX = (
    *(ast.FunctionDef, ast.Return, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Pass),
    *(ast.For, ast.While, ast.Break, ast.Continue, ast.If, ast.Match, ast.Raise, ast.Assert),
    *(ast.Import, ast.ImportFrom, ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.Lambda, ast.Yield),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Starred, ast.JoinedStr, ast.FormattedValue),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.NamedExpr),
)
_SEES_VARIABLES = frozenset(["locals", "vars", "dir", "eval", "exec"])
_COMPREHENSIONS = {ast.ListComp: list, ast.SetComp: set, ast.GeneratorExp: None}


class NoCopyError(Exception):
    """Says what keeps a function from being rewritten, in words that follow its name."""


def rewritten(function: FunctionType, operations: object) -> FunctionType:
    """A copy of a function, which shares its globals and closure. It may raise `NoCopyError`."""
    definition = definition_of(function)
    if definition is None:
        raise NoCopyError("has no source file, or its file has changed since it was loaded")
    try:
        code = _compiled(_Rewriter(definition).function(), function.__code__)
    except SyntaxError as error:
        raise NoCopyError(f"cannot be rewritten: {error.msg}") from None
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cells[OPERATIONS] = CellType(operations)
    closure = tuple([cells[name] for name in code.co_freevars])
    copied = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    copied.__kwdefaults__ = function.__kwdefaults__
    return copied


def _compiled(definition: ast.FunctionDef, original: CodeType) -> CodeType:
    """A function is compiled inside another, whose parameters stand for its closure."""
    definition.name = "<copy>"  # Under its own name, it would hide itself from a recursive call.
    definition.args.defaults = []
    definition.args.kw_defaults = [None] * len(definition.args.kwonlyargs)
    outer = _function("<outer>", [OPERATIONS, *original.co_freevars], [definition])
    module = ast.fix_missing_locations(ast.Module([outer], []))
    code = compile(module, original.co_filename, "exec", dont_inherit=True)
    for name in (outer.name, definition.name):
        (code,) = [each for each in code.co_consts if getattr(each, "co_name", None) == name]
    return code


class _Rewriter(ast.NodeTransformer):
    """Rewrites one function. `visit` gives an expression that is real, and `lazy` one that is not.

    Each `lazy_` method is for the kind of expression that it names.
    """

    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._in_body = False
        """Whether the code is in a loop's body, which has become a function."""
        self._ends_body = False
        """Whether `break` and `continue` here belong to that loop."""

    def function(self) -> ast.FunctionDef:
        definition = self._definition
        for node in ast.walk(definition):
            _require_known(node)
        # The loops are looked up in `definition`, so it must stay as it is.
        working = copy.deepcopy(definition)
        self._originals: dict[ast.AST, Any] = dict(
            zip(ast.walk(working), ast.walk(definition), strict=True)
        )
        if isinstance(working, ast.Lambda):
            name = "<lambda>"
            body: list[ast.stmt] = [ast.copy_location(ast.Return(working.body), working.body)]
        else:
            name = working.name
            body = working.body
        # A loop's body shares variables with `nonlocal`, which needs them declared here.
        declared = [_declaration(each) for each in sorted(assigned(*body))]
        new = _function(name, [], [*declared, *self._block(body)])
        new.args = working.args
        for parameter in ast.walk(new.args):
            if isinstance(parameter, ast.arg):
                parameter.annotation = None
        return ast.copy_location(new, definition)

    def visit(self, node: ast.AST) -> Any:
        if self._is_lazy(node):
            return ast.copy_location(_operation("real", self.lazy(node)), node)
        new = super().visit(node)
        for each in new if isinstance(new, list) else [new]:
            ast.copy_location(each, node)
        return new

    def _is_lazy(self, node: ast.AST) -> bool:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        return is_read and hasattr(self, f"lazy_{type(node).__name__}")

    def lazy(self, node: ast.AST) -> Any:
        if not self._is_lazy(node):
            return self.visit(node)
        return ast.copy_location(getattr(self, f"lazy_{type(node).__name__}")(node), node)

    # Expressions

    def lazy_Name(self, node: ast.Name) -> ast.expr:
        return node

    def lazy_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        return ast.BoolOp(node.op, list(map(self.lazy, node.values)))

    def lazy_IfExp(self, node: ast.IfExp) -> ast.expr:
        return ast.IfExp(self.lazy(node.test), self.lazy(node.body), self.lazy(node.orelse))

    def lazy_Attribute(self, node: ast.Attribute) -> ast.expr:
        if node.attr == "cards":
            return _operation("cards", self.lazy(node.value))
        return ast.Attribute(self.visit(node.value), node.attr, node.ctx)

    def lazy_Subscript(self, node: ast.Subscript) -> ast.expr:
        return _operation("item", self.lazy(node.value), self.lazy(node.slice))

    def lazy_BinOp(self, node: ast.BinOp) -> ast.expr:
        return _operation("binary", _name_of(node.op), self.lazy(node.left), self.lazy(node.right))

    def lazy_Call(self, node: ast.Call) -> ast.expr:
        match node.func:
            case ast.Name(id="super") if not node.args:
                return node  # The compiler must see it as it is.
            case ast.Attribute(value=owner, attr=name):
                function = _operation("method", self.lazy(owner), ast.Constant(name))
            case _:
                function = self.visit(node.func)
        call = _operation("call", function, *map(self.lazy, node.args))
        call.keywords = list(map(self.visit, node.keywords))
        return call

    def _display(self, node: ast.List | ast.Tuple | ast.Set) -> ast.AST:
        match node.elts:
            case [ast.Starred(value=items)]:
                kind = ast.Constant(type(node).__name__.lower())
                return _operation("collect", kind, self.lazy(items))
        return self.generic_visit(node)

    lazy_List = lazy_Tuple = lazy_Set = _display

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> ast.expr:
        first, *others = node.generators
        loops = [ast.comprehension(self.visit(first.target), _read(_ITEMS), [], is_async=0)]
        loops[0].ifs = list(map(self.lazy, first.ifs))
        loops += map(self.visit, others)
        each = ast.Lambda(_parameters([_ITEMS]), ast.GeneratorExp(self.visit(node.elt), loops))
        kind = _COMPREHENSIONS[type(node)]
        items = _operation("generator", self.lazy(first.iter), each)
        return _operation("collect", ast.Constant(kind.__name__), items) if kind else items

    lazy_ListComp = lazy_SetComp = lazy_GeneratorExp = _comprehension

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self.lazy(node.operand))
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) == 1:
            sides = map(self.lazy, (node.left, *node.comparators))
            return _operation("compare", _name_of(node.ops[0]), *sides)
        if any(isinstance(each, ast.Is | ast.IsNot) for each in node.ops):
            raise NoCopyError("has `is` in a chain of comparisons")
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> ast.AST:
        """One that is assigned to. Those that are read are lazy."""
        self.generic_visit(node)
        node.value = _operation("changed", node.value)
        return node

    visit_Subscript = visit_Attribute

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        return _operation("local_function", ast.Lambda(self.visit(node.args), self.lazy(node.body)))

    # Statements

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for statement in self._with_comprehensions(statements):
            new = self.visit(statement)
            block += new if isinstance(new, list) else [new]
        return block

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.decorator_list:
            raise NoCopyError(f"has a decorator on {node.name}")
        new = _Rewriter(node).function()
        new.args = self.visit(new.args)
        new.decorator_list = [ast.Attribute(_read(OPERATIONS), "local_function", ast.Load())]
        return new

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node.targets, node.value:
            case [ast.Name()], _:
                return ast.Assign(node.targets, self.lazy(node.value))
            case [ast.Tuple(elts=[*firsts, ast.Starred(value=ast.Name() as rest)])], _:
                target = ast.Tuple([*map(self.visit, firsts), rest], ast.Store())
                count = ast.Constant(len(firsts))
                return ast.Assign([target], _operation("unpack", self.lazy(node.value), count))
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return self.visit_Assign(ast.Assign([node.target], node.value)) if node.value else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if not isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        before = _read(node.target.id)
        after = _operation("in_place", _name_of(node.op), before, self.visit(node.value))
        return ast.Assign([node.target], after)

    def visit_If(self, node: ast.If) -> ast.AST:
        return ast.If(self.lazy(node.test), self._block(node.body), self._block(node.orelse))

    def visit_Match(self, node: ast.Match) -> ast.AST:
        lengths = lengths_matched(node)
        if lengths is None:
            subject = self.visit(node.subject)
        else:
            subject = _operation("subject", self.lazy(node.subject), *map(ast.Constant, lengths))
        for case in node.cases:
            case.guard = case.guard and self.lazy(case.guard)
            case.body = self._block(case.body)
        return ast.Match(subject, node.cases)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return self._return(self.lazy(node.value) if node.value else ast.Constant(None))

    def _return(self, value: ast.expr) -> ast.stmt:
        return ast.Return(_pair(RETURN, value) if self._in_body else value)

    def visit_Break(self, node: ast.Break) -> ast.AST:
        return ast.Return(_pair(BREAK, ast.Constant(None))) if self._ends_body else node

    def visit_Continue(self, node: ast.Continue) -> ast.AST:
        return ast.Return(None) if self._ends_body else node

    def _loop_body(self, body: list[ast.stmt], *, is_function: bool) -> list[ast.stmt]:
        before = self._in_body, self._ends_body
        self._in_body = self._in_body or is_function
        self._ends_body = is_function
        block = self._block(body)
        self._in_body, self._ends_body = before
        return block

    def visit_While(self, node: ast.While) -> ast.AST:
        body = self._loop_body(node.body, is_function=False)
        return ast.While(self.lazy(node.test), body, self._block(node.orelse))

    def visit_For(self, node: ast.For) -> ast.AST | list[ast.stmt]:
        """The body becomes a function of one item, which `Operations.loop` calls."""
        inside = [each for statement in node.body for each in ast.walk(statement)]
        if any(isinstance(each, ast.Yield | ast.Import | ast.ImportFrom) for each in inside):
            if self._in_body:
                raise NoCopyError("has `yield` or `import` inside two loops")
            body = self._loop_body(node.body, is_function=False)
            orelse = self._block(node.orelse)
            return ast.For(self.visit(node.target), self.visit(node.iter), body, orelse)

        targets = assigned(node.target)
        variables = sorted(assigned(node.target, *node.body))
        outlasting = self._read_outside(node).intersection(variables)
        begin: list[ast.stmt] = [ast.Nonlocal(variables)] if variables else []
        begin.append(ast.Assign([self.visit(node.target)], _read(_ITEMS)))
        function = _function(_BODY, [_ITEMS], begin + self._loop_body(node.body, is_function=True))
        names = map(_names, (variables, targets, outlasting))
        run = _operation("loop", self.lazy(node.iter), _read(_BODY), *names)

        how, value = (ast.Subscript(_read(_EXIT), ast.Constant(at), ast.Load()) for at in (0, 1))
        has_returned = ast.Compare(how, [ast.Eq()], [ast.Constant(RETURN)])
        if_left = ast.If(has_returned, [self._return(value)], [])
        afterwards = ast.If(_read(_EXIT), [if_left], self._block(node.orelse))
        return [function, ast.Assign([ast.Name(_EXIT, ast.Store())], run), afterwards]

    def _read_outside(self, loop: ast.For) -> set[str]:
        return read_outside(self._definition, self._originals[loop])

    def _with_comprehensions(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        """The statements, with each loop that only fills a new list or set as a comprehension."""
        block: list[ast.stmt] = []
        for statement in statements:
            filled = None
            if block and isinstance(statement, ast.For):
                filled = as_comprehension(block[-1], statement, self._read_outside(statement))
            if filled:
                block[-1] = filled
            else:
                block.append(statement)
        return block


def _require_known(node: ast.AST) -> None:
    if isinstance(node, ast.stmt | ast.expr) and not isinstance(node, _KNOWN_SYNTAX):
        keyword = ast.unparse(node).split()[0].rstrip(":")
        raise NoCopyError(f"has `{keyword}` on line {node.lineno}")
    if isinstance(node, ast.Name) and node.id in _SEES_VARIABLES:
        raise NoCopyError(f"has `{node.id}` on line {node.lineno}")
    # A comprehension's `:=` would assign a variable outside it, for every card that is tabulated.
    is_comprehension = isinstance(node, (*_COMPREHENSIONS, ast.DictComp))
    if is_comprehension and any(isinstance(each, ast.NamedExpr) for each in ast.walk(node)):
        raise NoCopyError("has `:=` in a comprehension")


def _read(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _name_of(operator: ast.AST) -> ast.expr:
    return ast.Constant(type(operator).__name__)


def _names(names: Iterable[str]) -> ast.expr:
    return ast.Tuple([ast.Constant(name) for name in sorted(names)], ast.Load())


def _pair(how: str, value: ast.expr) -> ast.expr:
    return ast.Tuple([ast.Constant(how), value], ast.Load())


def _operation(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(_read(OPERATIONS), name, ast.Load()), list(arguments), [])


def _declaration(name: str) -> ast.stmt:
    return ast.AnnAssign(ast.Name(name, ast.Store()), ast.Constant(None), None, simple=1)


def _parameters(names: list[str]) -> ast.arguments:
    return ast.arguments([], list(map(ast.arg, names)), None, [], [], None, [])


def _function(name: str, parameters: list[str], body: list[ast.stmt]) -> ast.FunctionDef:
    (function,) = ast.parse("def function(): pass").body
    assert isinstance(function, ast.FunctionDef)
    for place in ("lineno", "col_offset", "end_lineno", "end_col_offset"):
        delattr(function, place)
    function.name = name
    function.args = _parameters(parameters)
    function.body = body
    return function
