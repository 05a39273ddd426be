"""The worked trace in docs/background/tree.rst shows what the tree engine really builds.

Each test draws a part of a real tree as text, and looks for that text among the page's blocks.
"""

import re
from itertools import islice
from pathlib import Path
from textwrap import dedent

import pytest

from casino import craps, sim
from casino._engine.chain.arrays import NEVER
from casino._engine.memory.freezer import StrategyFreezer
from casino._engine.stake_ranges import StakeRanges
from casino._engine.stream import sessions
from casino._engine.tree import cells
from casino._engine.tree.grower import Tree
from casino.core import Session
from casino.core.session import Stops

PAGE = (Path(__file__).parents[3] / "docs/background/tree.rst").read_text(encoding="utf-8")
BLOCK = re.compile(r"^\.\. code-block:: \w+\n\n((?: +.*\n|\n)+)", re.MULTILINE)
BLOCKS = [dedent(body).strip() for body in BLOCK.findall(PAGE)]

GAME = craps.Game(chip=1)
SESSION = Session(bankroll=100, events=5, run_out=False)
SEED = 29
NEEDS = {code: name for name, code in vars(cells).items() if name.startswith("NEEDS_")}


def the_pages_strategy():
    """The function that the page defines."""
    (source,) = [block for block in BLOCKS if block.startswith("def press_the_six")]
    names = {"__name__": __name__}
    exec(source, names)
    return names["press_the_six"]


class TracedTree(Tree):
    """A tree that logs what the loop asks for, and draws itself after each play."""

    def __init__(self):
        freezer = StrategyFreezer(the_pages_strategy())
        super().__init__(GAME, freezer, Stops.of(GAME, SESSION), StakeRanges(), 1, counting=False)
        (self.root,) = self.memories
        self.node_names = {}
        self.log = []
        self.drawings = []
        self.results = []

    def _supply(self, need, lane, run):
        if need == cells.NEEDS_PLAY:
            self.log_need(need, lane, "runs the strategy")
        super()._supply(need, lane, run)
        if need == cells.NEEDS_PLAY:
            self.drawings.append("\n".join(self.draw(self.root)))

    def _learn(self, need, lane):
        cell = self.cells.cell
        state = self.catalog.states[lane[cells.STATE]]
        if need == cells.NEEDS_RESULT:
            question = cell[cell[cells.CURRENT_NODE] + cells.NODE_QUESTION]
            self.log_need(need, lane, f"{self.describe(question)}, with {self.stack(lane)}")
        elif need == cells.NEEDS_ROW:
            self.log_need(need, lane, f"{self.stack(lane)}, when {state}")
        else:
            self.log_need(need, lane, str(state))
        super()._learn(need, lane)
        if need == cells.NEEDS_RESULT:
            self.results.append(cell[cell[cells.CELL_TO_FILL]])

    def log_need(self, need, lane, what):
        side = "turn" if lane[cells.PHASE] == cells.PLAYING else "roll"
        self.log.append(f"{side} {lane[cells.DEALT] + 1}   {NEEDS[need]:<19}{what}")

    def stack(self, lane):
        """What is on the session's only spot."""
        spot = self.catalog.spot_of("place 6")
        wagers = self.catalog.stacks[lane[spot + cells.SPOT_STACK]]
        return f"{wagers['place 6'].stake} on the 6" if wagers else "no bet"

    def describe(self, question):
        """A question, as the strategy wrote it."""
        if self.cells.cell[question + cells.QUESTION_IS_METHOD]:
            method, *arguments = self.questions._method_calls[question].invoke.__reduce__()[1]
            return f"{method}({', '.join(map(repr, arguments))})".replace("'", '"')
        assert self.cells.cell[question + cells.QUESTION_FAST_REGISTER] == cells.HAND_ENDED
        return "new_hand"

    def hash_table(self):
        """The value for each three keys."""
        cell = self.cells.cell
        table = {}
        for entry in filter(None, cell[cells.BUCKETS : cells.BUCKETS + (1 << cells.BUCKET_BITS)]):
            while entry:
                keys = tuple(cell[entry : entry + cells.ENTRY_NEXT])
                table[keys] = cell[entry + cells.ENTRY_VALUE]
                entry = cell[entry + cells.ENTRY_NEXT]
        return table

    def branches(self, node):
        """The node that follows each answer, oldest first."""
        cell = self.cells.cell
        found = {
            answer: branch
            for (parent, answer, _), branch in self.hash_table().items()
            if parent == node and branch
        }
        found[cell[node + cells.NODE_LAST_ANSWER]] = cell[node + cells.NODE_LAST_BRANCH]
        return sorted(found.items(), key=lambda item: item[1])

    def draw(self, node, indent=""):
        """The lines that show a node and all below it. Nodes are named in the order met."""
        cell = self.cells.cell
        name = self.node_names.setdefault(node, f"n{len(self.node_names) + 1}")
        question = cell[node + cells.NODE_QUESTION]
        if question == cells.LEAF:
            return [f"{name} leaf, next root {self.node_names[cell[node + cells.LEAF_NEXT_ROOT]]}"]
        lines = [f"{name} {self.describe(question)}"]
        branches = self.branches(node)
        for answer, branch in branches:
            is_last = branch == branches[-1][1]
            first, *rest = self.draw(branch, indent + ("    " if is_last else "|   "))
            lines += [f"{indent}+- {self.questions.answers.get(answer, answer)} -> {first}", *rest]
        return lines


@pytest.fixture(scope="module")
def tree():
    tree = TracedTree()
    (tree.final_registers,) = tree.walk(SEED, 0, 1, review=lambda steps: None)
    return tree


def test_the_page_gives_the_sessions_rolls_and_its_result(tree):
    rolls = islice(next(sessions(GAME, SEED, 0, 1)), SESSION.events)
    assert ", ".join(roll.name for roll in rolls) in PAGE
    at_the_table = sim.simulate(GAME, the_pages_strategy(), SESSION, 1, SEED, engine="table")
    assert tree.final_registers[cells.EQUITY] == at_the_table.final[0]
    assert f"ends with {tree.final_registers[cells.EQUITY]}" in PAGE


def test_the_page_lists_all_that_the_loop_asks_for(tree):
    log = re.compile(r"^(?:turn|roll) \d.*", re.MULTILINE)
    assert log.findall("\n".join(BLOCKS)) == tree.log


def test_the_page_shows_the_tree_after_each_play(tree):
    assert [block for block in BLOCKS if block.startswith("n1 ")] == tree.drawings


def test_the_page_shows_the_cells_of_the_first_bet(tree):
    cell = tree.cells.cell
    catalog = tree.catalog
    nodes = {name: node for node, name in tree.node_names.items()}
    question = cell[nodes["n3"] + cells.NODE_QUESTION]
    inputs = cell[question + cells.QUESTION_INPUTS]
    result = tree.results[1]
    stack = cell[result + cells.RESULT_WRITES + cells.WRITE_STACK]
    true = cell[result + cells.RESULT_ANSWER]
    assert tree.questions.answers[true] is True
    names = {
        NEVER: "NEVER",
        nodes["n4"]: "n4",
        question: "question",
        inputs: "inputs",
        stack: "stack",
        true: "id(True)",
        catalog.id_of(("names", "place 6")): "id(names)",
    }
    records = {
        "n3": (nodes["n3"], cells.NODE_SIZE),
        "question": (question, cells.QUESTION_FAST_REGISTER + 1),
        "inputs": (inputs, cells.INPUT_SIZE + 1),
        "result": (result, cells.RESULT_WRITES + cells.WRITE_SIZE + 1),
        "stack": (stack, cells.STACK_SPOT + 1),
    }
    (block,) = [block for block in BLOCKS if "id(True)" in block]
    shown = [line.split() for line in block.splitlines() if "|" in line]
    for words, (name, (address, size)) in zip(shown, records.items(), strict=True):
        values = [names.get(value, str(value)) for value in cell[address : address + size]]
        assert [word for word in words if word != "|"] == [name, *values]
    first_state = catalog.state(GAME.first_state)
    assert tree.hash_table()[question, first_state, 0] == result
