"""Modules that an earlier release had at another path, which imports and pickles still use."""

import pkgutil
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

#: Each old module, and the one that now holds its contents.
MODULES = {
    "casino._chain": "casino._engine",
    "casino._chain.arrays": "casino._engine.chain.arrays",
    "casino._chain.compiled": "casino._engine.compiled",
    "casino._chain.doubts": "casino._stats.sample_warnings",
    "casino._chain.probe": "casino._engine.probe",
    "casino._chain.tally": "casino._stats.aggregate",
    "casino._sheet": "casino._report",
    "casino._sheet.costs": "casino._report.costs",
    "casino.core.account": "casino.core._dealer.account",
    "casino.core.dealer": "casino.core._dealer.dealer",
    "casino.core.layout": "casino.core._dealer.layout",
    "casino.core.limits": "casino.core._rules.limits",
    "casino.core.nicknames": "casino.core._rules.nicknames",
    "casino.core.orders": "casino.core._dealer.orders",
    "casino.core.own_names": "casino.core._compat.own_names",
    "casino.core.phrases": "casino.core._talk.phrases",
    "casino.core.pressing": "casino.core._dealer.pressing",
    "casino.core.rail": "casino.core._dealer.state",
    "casino.core.rulebook": "casino.core._rules.rulebook",
    "casino.core.seats": "casino.core._dealer.seats",
    "casino.core.sitting": "casino._engine.session_run",
    "casino.core.spread": "casino.core._rules.spread",
    "casino.core.talk": "casino.core._talk.talk",
    "casino.core.ways": "casino.core._rules.event_weights",
    "casino.core.wording": "casino.core._rules.wording",
    "casino.exact.flow": "casino.exact.propagation",
    "casino.exact.steady": "casino.exact.steady_state",
    "casino.exact.visits": "casino._stats.absorbing",
    "casino.history._reading.tally_log": "casino.history._reading.events",
    "casino.history._reading.tally_tables": "casino.history._reading.tallies",
    "casino.search._best.card": "casino.search._best.strategy_card",
    "casino.search._best.policy": "casino.search._best.policy_table",
    "casino.sim.estimate": "casino._stats.estimate",
    "casino.sim.figures": "casino._stats.figures",
    "casino.sim.ranking": "casino._stats.ranking",
    "casino.sim.tally": "casino._stats.aggregate",
}

#: The contents that have another name too, or that went to another module than the rest.
NAMES = {
    "casino._chain.doubts:Doubts": "casino._stats.sample_warnings:SampleWarnings",
    "casino._chain.probe:NeedsTable": "casino._engine.memory.problems:NeedsTable",
    "casino._chain.tally:Tally": "casino._stats.aggregate:Aggregate",
    "casino.core.rail:Rail": "casino.core._dealer.state:PlayerState",
    "casino.core.rail:Scene": "casino.core._dealer.state:TableState",
    "casino.core.sitting:Sitting": "casino._engine.session_run:SessionRun",
    "casino.core.sitting:Step": "casino._stats.trace:Step",
    "casino.core.ways:Ways": "casino.core._rules.event_weights:EventWeights",
    "casino.exact.flow:Flow": "casino.exact.propagation:Propagator",
    "casino.exact.steady:LongRun": "casino.exact.rates:LongRun",
    "casino.search._best.card:Line": "casino.search._best.strategy_card:CardEntry",
    "casino.search._best.policy:BestPlay": "casino.search._best.playing:BestPlay",
    "casino.search._best.policy:Chips": "casino.search._best.policy_table:BetStake",
    "casino.sim.ranking:Order": "casino._stats.ranking:Ordering",
    "casino.sim.ranking:Rule": "casino._stats.ranking:Scorer",
    "casino.sim.tally:Tally": "casino._stats.aggregate:Aggregate",
}


class _OldModule(ModuleType):
    """An empty module that looks up each name in its new place."""

    def __getattr__(self, name: str) -> object:
        # Names such as __file__ describe a module itself, so they are not passed on.
        if name.startswith("__"):
            raise AttributeError(name)
        old_address = f"{self.__name__}:{name}"
        usual_address = f"{MODULES[self.__name__]}:{name}"
        return pkgutil.resolve_name(NAMES.get(old_address, usual_address))


class _OldModuleImporter:
    """A finder and a loader, as :mod:`importlib` defines them."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in MODULES:
            return None
        # Some of them were packages, and it does no harm to treat the others so.
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is no code to run."""


def install() -> None:
    """Make the old paths importable. Python asks this importer last, so it hides no real file."""
    sys.meta_path.append(_OldModuleImporter())
