"""The ``casino`` command: arguments in, tables and pictures out. It holds no game logic.

NumPy is slow to load, so each command imports what it needs when it runs.

The files, in reading order:

- ``program``: the entry point, which turns every error into one line.

What the commands read:

- ``values``: numbers, yes and no, and lists of ``name=value``.
- ``own_code``: a strategy or a game in the user's own Python file.
- ``games``: the games that a command can name.
- ``house``: the options that set a game's rules.
- ``built_ins``: the table of built-in strategies.
- ``catalogue``: making the strategy that an argument names.
- ``run_options``: the options that describe a session, a sample and a ranking.

What the commands write:

- ``output``: reports, JSON, files, pictures and the progress bar.
- ``additions``: what ``--by-bet``, ``--days`` and ``--show`` add below a report.

The commands:

- ``questions``: ``simulate``, ``compare``, ``solve``, ``long-run``, ``odds`` and ``strategies``.
- ``sweeping``: ``sweep``, whose ``--vary`` is read by ``vary``.
- ``bankroll``: ``bankroll``.
- ``best``: ``best``, and the advice of ``play --advise``.
- ``logs``: ``replay`` and ``fairness``.
- ``play``: ``play``, with ``croupier`` for what is typed, ``felt`` for the picture of the table,
  and ``save_file`` for ``--save``.
"""

from casino.cli.program import main

__all__ = ["main"]
