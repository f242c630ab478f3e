"""Which of a function's variables some of its code assigns, and which it reads."""

import ast

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def assigned(*nodes: ast.AST) -> set[str]:
    """The names that some code assigns in its own scope."""
    names: set[str] = set()
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
                names.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                names.add(name)
            case ast.MatchMapping(rest=str(name)):
                names.add(name)
        if not isinstance(node, (ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS)):
            names |= assigned(*ast.iter_child_nodes(node))
    return names


def read_outside(node: ast.AST, loop: ast.For) -> set[str]:
    """The names that code outside a loop's body might read a value of that the loop gave them."""

    def read(*nodes: ast.AST) -> set[str]:
        return set().union(*[read_outside(each, loop) for each in nodes])

    match node:
        case ast.For() if node is loop:
            return read(*loop.orelse)
        case ast.Name(id=name, ctx=ast.Load()):
            return {name}
        case ast.AugAssign(target=ast.Name(id=name)):
            return {name} | read(node.value)
        case ast.For() if loop not in ast.walk(node):
            # Another loop sets its own target before it reads it.
            return read(*node.body) - assigned(node.target) | read(node.iter, *node.orelse)
    names = read(*ast.iter_child_nodes(node))
    if isinstance(node, _COMPREHENSIONS):
        targets = assigned(*[each.target for each in node.generators])
        return names - targets | read(node.generators[0].iter)
    return names
