"""Playing many sessions of a game quickly. Private.

There are three engines, and they give the same results from the same seed.

- The **table** engine calls the strategy before every event. It is slow, but right for any code.
- The **chain** engine calls the strategy once for each situation, and stores the answer in a state
  machine. Thousands of sessions then step through that machine by looking up integers.
- The **tree** engine stores a decision tree of the questions that the strategy asks. It has less
  to store than a chain where several bets vary at once.

The last two are the **fast engines**. To store a strategy's answers is to **tabulate** it. A step
that is not yet stored is a **miss**, and is worked out by the table's own code.

How a run flows::

    workers.sharing.play_all     divides the sessions among processes, if there are several
      fallback.with_fallback     uses the table if the strategy cannot be tabulated
        ranges.play_range        plays one process's sessions, and adds up their figures
          adaptive               starts on the chain, and may switch to the tree or the table
            Engine.play          plays one batch of sessions, on the events from ``stream``

The files, in reading order:

================== ===============================================================================
``job``            What a run asks for, and what it records.
``stream``         The random events of each session, from the seed.
``session_run``    One session, played event by event.
``protocol``       What the three engines have in common.
``table``          The table engine.
``memory/``        Copying a strategy, and noticing state that it keeps outside itself.
``scorekeeper``    The counts of the scorecard that a strategy has asked for.
``probe``          Trying one play of a strategy, to learn for which bankrolls it holds.
``event_classes``  Which events have the same effect on a layout.
``chain/``         The chain engine.
``tree/``          The tree engine.
``compiled``       Compiling the engines' loops with numba.
``checks``         Comparing a fast engine's first sessions with the table's.
``switching``      The estimates of cost that say when another engine would be quicker.
``adaptive``       Changing engines in the middle of a run.
``ranges``         Playing a range of sessions in one process.
``fallback``       Sending a run to the table.
``workers/``       Sharing a run among processes.
``engine_cache``   Reusing an engine from one run to the next.
``stake_ranges``   The range of stakes on each bet, for the report.
``guards``         The warning that a strategy hides its own ruin.
``explaining/``    One session in words, for ``Replay.explain``.
``slow_reasons``   The sentences that say why a run was slow.
``error_notes``    Telling the user in which session an error arose.
================== ===============================================================================
"""

__all__: list[str] = []
