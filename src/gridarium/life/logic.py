"""Life's rule as a logic circuit, which AND and XOR run for every bit of a word at once.

**Counting.** The total of a 3 x 3 block, 0 to 9, has four binary digits. We keep each digit in a
word of its own, and add as a circuit does: first along a row, and then three such rows.

**The rule** is a function of five bits: those four digits, and the cell itself. Any such function
is an XOR of ANDs of its inputs (its algebraic normal form). Totals stop at 9, which leaves 20
possible terms, so a rule is a 20-bit number that says which are present. Where that number is a
constant, the compiler drops the absent terms.
"""

from functools import cache
from typing import NamedTuple

from gridarium.core.bits import ONE, ZERO, Word
from gridarium.core.kernel import inline
from gridarium.core.lanes import Lanes, spread
from gridarium.life.rule import Rule


class RowSum(NamedTuple):
    """A row of cells, and the two digits of each cell plus its left and right neighbours."""

    cells: Lanes
    one: Lanes
    two: Lanes


class PairSum(NamedTuple):
    """The three digits of two such sums together."""

    one: Lanes
    two: Lanes
    four: Lanes


@cache
def terms_of(rule: Rule) -> int:
    """The rule's algebraic normal form. Bit k is the AND of the inputs that are set in k, where
    bit 0 of k stands for the cell and bits 1 to 4 for the digits of the total."""
    table = [
        total - 1 in rule.survival if alive else total in rule.birth
        for total in range(10)
        for alive in (False, True)
    ]
    # A term is present if the table has an odd number of ones at the subsets of its inputs.
    return sum(
        sum(table[subset] for subset in range(term + 1) if subset & term == subset) % 2 << term
        for term in range(len(table))
    )


@inline
def add(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """The two digits of a + b + c."""
    odd = a ^ b
    return odd ^ c, a & b | odd & c


@inline
def add_two_rows(a: RowSum, b: RowSum) -> PairSum:
    two, four = add(a.two, b.two, a.one & b.one)
    return PairSum(a.one ^ b.one, two, four)


@inline
def next_cells(terms: Word, alive: Lanes, pair: PairSum, third: RowSum) -> Lanes:
    """What becomes of a row of cells whose blocks are made of `pair` and `third`."""
    one = pair.one ^ third.one
    two, carry = add(pair.two, third.two, pair.one & third.one)
    four, eight = pair.four ^ carry, pair.four & carry
    # All 20 terms, with common factors taken out.
    without_four = _group(terms, alive, one) ^ two & _group(terms >> Word(4), alive, one)
    with_four = _group(terms >> Word(8), alive, one) ^ two & _group(terms >> Word(12), alive, one)
    return without_four ^ four & with_four ^ eight & _group(terms >> Word(16), alive, one)


@inline
def _group(terms: Word, alive: Lanes, one: Lanes) -> Lanes:
    """The four lowest terms: 1, alive, one, and alive AND one."""
    without_one = _lowest(terms) ^ alive & _lowest(terms >> ONE)
    with_one = _lowest(terms >> Word(2)) ^ alive & _lowest(terms >> Word(3))
    return without_one ^ one & with_one


@inline
def _lowest(terms: Word) -> Lanes:
    """All ones if the lowest term is present, else zeros."""
    return spread(ZERO - (terms & ONE))
