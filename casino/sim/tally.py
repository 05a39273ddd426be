"""Stored pickles of results look for these classes here."""

from casino._chain.tally import Batch, Histogram, Tally

__all__ = ["Batch", "Histogram", "Tally"]
