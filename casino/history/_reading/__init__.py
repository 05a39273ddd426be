"""Parsing a file of logged rolls or spins, in whatever format it was kept. Private.

``reader`` takes three steps:

1. Turn the file into rows of cells, called a *sheet*: ``source``, with ``text``, ``json_rows``
   and ``workbook``.
2. Decide what the rows are (``meaning``). A *tally* has each event beside its count. A *grid* has
   the events in some of its columns. A *listing* has nothing but events.
3. Read the events (``file_log``) or the counts (``tally_log``).

If the file is refused, ``advice`` suggests options that would read it.

A column's *role* is what it holds, such as the first die or the total. A sheet's *head* is its
first rows, from which its format is decided.
"""
