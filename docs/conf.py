"""The settings with which Sphinx builds the manual as a site, for `make docs`."""

from importlib import metadata

project = "Gridarium"
release = metadata.version("gridarium")
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_title = "Gridarium"
html_show_copyright = False

myst_heading_anchors = 3
default_role = "code"  # Docstrings put code between single backticks, as Markdown does.
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
