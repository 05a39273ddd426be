"""Copying a strategy's memory, and checking that it keeps none elsewhere. Private.

A strategy's **memory** is its attributes. Its **outside state** is whatever else its code can
change, such as a global.

The files, in reading order:

- ``freezer`` takes a strategy's memory as a hashable value, and makes copies from such values.
- ``decoder`` describes the form of those values, and rebuilds objects from them.
- ``encoder`` turns objects into those values.
- ``outside`` finds the outside state that a strategy's code can reach.
- ``watches`` compares one piece of that state with what it was.
- ``introspection`` reads objects and code, and tells a user's code from a library's.
- ``problems`` has the errors and the warnings about a strategy's memory.
- ``starting`` describes the memory with which a strategy starts, for a report.
"""

__all__: list[str] = []
