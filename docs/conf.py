import sys
from pathlib import Path

import casino

sys.path.append(str(Path(__file__).parent / "_ext"))

project = "casino"
release = casino.__version__
extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode", "api_checks", "from_the_code"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_show_copyright = False
autodoc_default_options = {"members": True}
autodoc_member_order = "groupwise"
# An annotation such as "Player" fits a class in each game, too. The link goes to the one in core.
suppress_warnings = ["ref.python"]
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 72
toc_object_entries_show_parents = "hide"
