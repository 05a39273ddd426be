import sys
from pathlib import Path

import casino

sys.path.append(str(Path(__file__).parent / "_ext"))

project = "casino"
release = casino.__version__
extensions = ["sphinx.ext.viewcode", "api", "from_the_code"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_show_copyright = False
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 72
toc_object_entries_show_parents = "hide"
