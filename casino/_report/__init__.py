"""Reports on results, as text for a terminal and as HTML for a notebook. Private.

In reading order:

- ``render``: lays out rows of text.
- ``printable``: the base classes of the results that print themselves.
- ``session_report``: what a report on a session says, whether it was simulated or solved.
- ``costs``: the table of what each bet costs.
"""

__all__: list[str] = []
