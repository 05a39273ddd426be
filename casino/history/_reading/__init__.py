"""Finding the events in a file, however it was kept. Private.

There are three steps, which ``reader`` takes in turn:

1. A ``source`` gives a ``sheet``: rows of cells, from ``text``, ``json_rows`` or a ``workbook``.
2. ``meaning`` decides what the rows are: one of the ``tallies``, or events in a ``layout``, which
   is a ``grid`` under a ``header`` or a plain ``listing``.
3. A ``tally_log`` or a ``file_log`` reads them so.

After a ``refusal``, ``advice`` tries the *ways* out: the options that might read the file.

A *cut* is a text parted at one separator. A column's *role* is what it holds, such as the first
die or the total. A *slip* is a mistake on one line.
"""
