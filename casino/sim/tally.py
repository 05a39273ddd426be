"""Where pickled results look for these classes."""

from casino._chain.tally import Batch, Histogram, Tally  # noqa: F401
