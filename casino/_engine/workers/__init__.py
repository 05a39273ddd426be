"""Sharing a run among processes. Private.

The files, in reading order:

- ``sharing`` divides the sessions into tasks, and merges the results.
- ``pool`` runs the tasks on whichever backend joblib is configured to use.
- ``pickling`` turns tasks, results and errors into bytes, and takes fingerprints of values.
"""

__all__: list[str] = []
