"""Totals over many sessions, and what a wager should cost. Private.

The files, in reading order:

- ``aggregate``: the figures of a batch of sessions, and their sums and histograms.
- ``estimate``: a figure from a sample, with its standard error.
- ``trace``: the record of one event of a session, with the bets that stood for it.
- ``absorbing``: solves the equations of an absorbing Markov chain.
- ``theory``: what the rules say that a wager is worth.
- ``census``: counts how often each wager stood, and prices the counts.
- ``sample_warnings``: notices that a sample has missed its rare, large results.
- ``convolution``: the distribution of the sum of two independent numbers.
- ``days``: carries the distribution of a player's money through the days of a trip.
- ``figures``: the figures that runs can be ranked by.
- ``ranking``: ranks runs by one figure, and judges whether the lead is more than luck.
"""

__all__: list[str] = []
