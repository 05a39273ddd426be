"""Finding the events in a file, however it was kept. Private.

``source`` gives its lines, and ``arrangement`` looks at the first of them to tell a ``grid`` of
``columns`` from a plain ``listing``. ``file_log`` then reads on, row by row.
"""
