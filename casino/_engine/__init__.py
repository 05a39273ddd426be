"""A game and a strategy as a state machine, and the loops that walk it. Private.

A strategy is a pure function of a small state, so it is called once for each situation and the
answer is kept. ``chain`` holds the answers, ``arrays`` mirrors them as integers, and ``walk``
steps thousands of sessions along them with one of the two loops. Where a chain would
grow too large, ``changeover`` turns to a ``tree``. ``ranges`` plays a range of sessions those
ways or ``at_table``, ``workers`` shares the ranges out, and ``tally`` adds them up. ``fallback``
sends a run to the table when a strategy cannot be tabulated.
``series`` keeps an engine from one run to the next.
``theory`` says what a wager should cost, and ``census`` what the wagers of a session do.
"""

__all__: list[str] = []
