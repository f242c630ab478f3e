"""Sphinx's settings. Build the site with `sphinx-build -W docs build/docs`."""

import re
from importlib import metadata

import attrs
from pygments.lexers import TextLexer
from sphinx import addnodes

project = "cardrules"
release = metadata.version(project)
html_title = f"{project} {release}"
html_theme = "furo"
html_show_copyright = False

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_click"]
smartquotes_action = "qe"  # Not dashes, which would spoil a --flag.
myst_heading_anchors = 4
default_role = "code"  # So that `name` means in a docstring what it does in Markdown.

autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

# For `sphinx-build -n`: other projects' types have no page here to link to.
nitpick_ignore_regex = [
    ("py:class", r"(collections|concurrent|decimal|fractions|hypothesis|numpy|os)\..*"),
    # Nor have these internal types, which users never make.
    ("py:class", r"cardrules\..*\.(GameHooks|LazyShuffle|Scoring)"),
]


def look_in_every_module(app, doctree):
    """Let a docstring link to a public name without saying which module has it."""
    for link in doctree.findall(addnodes.pending_xref):
        if link.get("refdomain") == "py" and "refexplicit" in link:
            link["refspecific"] = True


def show_attrs_defaults(app, what, name, thing, options, signature, returns):
    """Give a field's default, where the `__init__` that attrs writes has code to look it up."""
    if not (signature and what == "class" and attrs.has(thing)):
        return None
    fields = attrs.fields_dict(thing)
    lookup = r"__attrs_attr_dict\['(\w+)'\]\.default"
    signature = re.sub(lookup, lambda match: repr(fields[match[1]].default), signature)
    return signature.replace("=NOTHING", "=..."), returns


def setup(app):
    app.connect("autodoc-process-signature", show_attrs_defaults)
    app.add_lexer("csv", TextLexer)
    app.connect("doctree-read", look_in_every_module)
