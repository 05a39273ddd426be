"""Reports as text and HTML. Private.

``report`` says what a report on a session holds, ``costs`` what each bet costs, and ``render``
sets out any rows.
"""

__all__: list[str] = []
