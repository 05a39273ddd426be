"""How the best play is found. Read in this order: ``menu``, ``positions``, ``size``,
``lookahead``, ``solving``, ``policy``; and then ``yardsticks`` and ``card``, which tell of it."""
