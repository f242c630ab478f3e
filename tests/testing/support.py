import json
import shlex

from click.testing import CliRunner

from cardrules import hookimpl
from cardrules.cli import main
from cardrules.plugins.discovery import implementations


def rule(**hooks):
    """A plugin named Rule, with these functions as its hooks."""
    methods = {name: staticmethod(hookimpl(function)) for name, function in hooks.items()}
    return type("Rule", (), methods)()


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def check(*words):
    """The exit status and the JSON of `cardrules check`."""
    result = run("check", *words, "--json")
    return result.exit_code, json.loads(result.stdout)


def run_line(line, *more):
    program, *words = shlex.split(line, comments=True)
    assert program == "cardrules"
    return run(*words, *more)


def plugin_file(plugin, folder):
    """A file for --plugin with the hooks of a class, in a folder whose name needs quoting."""
    path = folder / "Ann's $rules" / f"{plugin.__name__}.py"
    path.parent.mkdir()
    lines = [f"import {plugin.__module__} as source", f"plugin = source.{plugin.__name__}()"]
    lines += [f"{found.hook} = plugin.{found.hook}" for found in implementations(plugin())]
    path.write_text("\n".join(lines))
    return path
