import sys
from pathlib import Path

import casino

sys.path.append(str(Path(__file__).parent / "_ext"))

project = "casino"
release = casino.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode", "from_the_code"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_show_copyright = False
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False
autodoc_typehints = "none"
autodoc_preserve_defaults = True
