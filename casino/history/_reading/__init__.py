"""Parsing a file of logged rolls or spins, in whatever format it was kept. Private.

``reader`` opens the file, and takes it through four steps:

1. The file gives rows of cells, called a *sheet*: ``cells`` (text), ``json_rows``, ``workbook``.
2. The table is found: its delimiter, its header and its first row (``table``).
3. The columns are chosen: those of the events (``columns``), or of the counts (``tallies``).
4. The cells become events or counts (``events``).

Each step asks ``notation`` what a text looks like. A step that cannot tell raises a ``Refusal``,
and ``reader`` then shows the user the first rows.

A column's *role* is what it holds, such as the first die or the total. A sheet's *head* is its
first rows, from which steps 2 and 3 decide.
"""
