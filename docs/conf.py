"""Sphinx's settings. Build the site with `sphinx-build -W docs build/docs`."""

from importlib import metadata

from pygments.lexers import TextLexer
from sphinx import addnodes

project = "cardrules"
release = metadata.version(project)
html_title = f"{project} {release}"
html_theme = "furo"
html_show_copyright = False

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_click"]
myst_heading_anchors = 4
default_role = "code"  # So that `name` means in a docstring what it does in Markdown.

autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"


def look_in_every_module(app, doctree):
    """Let a docstring link to a public name without saying which module has it."""
    for link in doctree.findall(addnodes.pending_xref):
        if link.get("refdomain") == "py" and "refexplicit" in link:
            link["refspecific"] = True


def setup(app):
    app.add_lexer("csv", TextLexer)
    app.connect("doctree-read", look_in_every_module)
