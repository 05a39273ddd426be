"""Finding the events in a file, however it was kept. Private.

``source`` gives the rows of any file, with the help of ``json_rows`` and ``workbook``. ``opening``
decides what they mean: one of the ``tallies``, or events, whose ``arrangement`` is a ``grid`` of
``columns`` or a plain ``listing``. ``file_log`` then reads on, row by row. When a file is refused,
``advice`` tries the ways out.
"""
