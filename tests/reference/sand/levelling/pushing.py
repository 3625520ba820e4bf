"""Levelling through a chain of bodies, as when water pushes a plug of oil along a pipe."""

from typing import NamedTuple

from tests.reference.sand.grid import beside
from tests.reference.sand.levelling.ports import ANY_AIR, Cover

ROUNDS = 4


class Link(NamedTuple):
    """A body's part in the best chain so far that ends in it."""

    place: tuple[int, int]
    """Its cell that the chain moves."""
    pusher: object
    """The body before it, or None if it is the first."""
    head: int
    cover: Cover
    """The air over the chain's first cell, which must also be the air at its end."""


def push(grid, survey, all_vessels):
    """Move every chain that loses energy on by a cell, and say how many cells that moved."""
    links = {}
    for vessels in all_vessels:
        start_chain(grid, links, vessels)
    contacts = list(contacts_of(survey))
    for _ in range(ROUNDS):
        for one, other in contacts:
            press(grid, survey, links, one, other)
            press(grid, survey, links, other, one)

    moves = 0
    for vessels in all_vessels:
        link = links.get(vessels.body)
        if link is None or link.pusher is None:
            continue
        chain = [links[body].place for body in back_from(links, vessels.body)]
        for receiver in vessels.lowest_receivers(link.cover):
            if receiver.head < link.head and would_lose_energy(grid, chain, receiver.place):
                moves += move_chain(grid, chain, receiver.place)
    return moves


def start_chain(grid, links, vessels):
    """Start at a body's highest bare donor. The open air has the last turn, and so wins."""
    for cover in vessels.covers():
        if not cover.is_air or cover == ANY_AIR:
            continue
        for donor in vessels.highest_donors(cover):
            if grid[beside(donor.place, "above")].is_gas:
                links[vessels.body] = Link(donor.place, None, donor.head, cover)
                break


def contacts_of(survey):
    """Two touching places for every two runs of different bodies that touch, in reading order."""
    for x, y in sorted(survey.body_at, key=lambda place: (place[1], place[0])):
        body = survey.body_at[x, y]
        on_left = survey.body_at.get((x - 1, y))
        above = survey.body_at.get((x, y - 1))
        if on_left not in (None, body):
            yield (x - 1, y), (x, y)

        is_same_contact = on_left is body and survey.body_at.get((x - 1, y - 1)) is above
        if above not in (None, body) and not is_same_contact:
            last = min(survey.run_through(x, y)[-1], survey.run_through(x, y - 1)[-1])
            middle = (x + last) // 2
            yield (middle, y - 1), (middle, y)


def back_from(links, body):
    """The bodies of the chain that ends in one, from the last to the first."""
    while body is not None:
        yield body
        body = links[body].pusher


def press(grid, survey, links, source, place):
    """Let the body at `source` pass on its head to the one at `place`, if that gains by it."""
    pusher = survey.body_at[source]
    body = survey.body_at[place]
    if pusher not in links or body in back_from(links, pusher):
        return
    _, y = place
    denser_by = grid[place].density - grid[source].density
    new = Link(place, pusher, links[pusher].head - (y * denser_by), links[pusher].cover)
    old = links.get(body)
    if old is None or (old.cover == new.cover and new.head > old.head):
        links[body] = new


def would_lose_energy(grid, chain, target):
    """Whether a chain can still move into a target, and would lose energy by that."""
    if not grid[target].is_gas:
        return False
    lost = 0
    for source in chain:
        cell = grid[source]
        if not (cell.is_liquid and cell.is_resting and cell.flow > 0):
            return False
        lost += cell.density * (target[1] - source[1])
        target = source
    return lost > 0


def move_chain(grid, chain, target):
    for source in chain:
        grid.move(source, target)
        target = source
    grid.events["push through two bodies" if len(chain) == 2 else "push through more"] += 1
    return len(chain)
