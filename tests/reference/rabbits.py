"""The ecosystem's rules, slowly and obviously. It draws its own random numbers."""

import random
from collections import Counter
from dataclasses import dataclass


@dataclass(eq=False)
class Animal:
    female: bool
    health: int
    age: int = 0
    moved: bool = False
    ate: bool = False
    last_litter: int = -1000


def distance(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def is_couple(animals):
    return len(animals) == 2 and animals[0].female != animals[1].female


class Meadow:
    """A field whose cells are (x, y), each with its grass and a list for each species."""

    def __init__(self, settings):
        self.settings = settings
        self.random = random.Random(settings.seed)
        width, height = settings.size
        self.cells = [(x, y) for y in range(height) for x in range(width)]
        self.grass = dict.fromkeys(self.cells, settings.grass_max)
        self.rabbits = {cell: [] for cell in self.cells}
        self.foxes = {cell: [] for cell in self.cells}
        middle = (width // 2, height // 2)
        others = [cell for cell in self.cells if cell != middle]
        for cell in [middle, *self.random.sample(others, settings.pairs - 1)]:
            self.rabbits[cell] = self.new_pair(settings.rabbit_health)
        self.turn = 1
        self.arrived = False
        self.totals = Counter()
        """Each of the world's stats, summed over the turns so far."""

    def new_pair(self, health):
        return [Animal(False, health), Animal(True, health)]

    def around(self, cell, reach=1):
        span = range(-reach, reach + 1)
        square = ((cell[0] + dx, cell[1] + dy) for dx in span for dy in span if dx or dy)
        return [other for other in square if other in self.grass]

    def is_empty(self, cell):
        return not self.rabbits[cell] and not self.foxes[cell]

    def shuffled(self, items):
        items = list(items)
        self.random.shuffle(items)
        return items

    def best(self, options, score):
        """The option with the highest score, with ties broken at random, or None if none."""
        return max(self.shuffled(options), key=score, default=None)

    def count(self, animals):
        return sum(map(len, animals.values()))

    def take_turn(self):
        settings = self.settings
        self.turn += 1
        rabbit_lifespan = settings.rabbit_youth + settings.rabbit_fertile + settings.rabbit_old
        fox_lifespan = settings.fox_youth + settings.fox_fertile + settings.fox_old
        self.age(self.rabbits, rabbit_lifespan, "deaths_age")
        self.age(self.foxes, fox_lifespan, "fox_deaths_age")
        for cell in self.cells:
            self.grass[cell] = min(settings.grass_max, self.grass[cell] + settings.grass_growth)
        self.graze()
        self.move_rabbits()
        self.breed_rabbits()
        self.move_foxes()
        self.hunt()
        self.breed_foxes()
        self.arrive()
        self.totals.update(
            rabbits=self.count(self.rabbits),
            foxes=self.count(self.foxes),
            grass=sum(self.grass.values()),
        )

    def age(self, animals, lifespan, cause):
        for group in animals.values():
            for animal in list(group):
                animal.age += 1
                animal.moved = animal.ate = False
                if animal.age >= lifespan:
                    group.remove(animal)
                    self.totals[cause] += 1

    def weaken(self, group, animal, cause):
        animal.health -= 1
        if animal.health == 0:
            group.remove(animal)
            self.totals[cause] += 1

    def graze(self):
        for cell, group in self.rabbits.items():
            for rabbit in self.shuffled(group):
                eaten = min(self.settings.meal, self.grass[cell])
                self.grass[cell] -= eaten
                if eaten == self.settings.meal or (self.settings.crumbs_heal and eaten > 0):
                    rabbit.health = min(rabbit.health + 1, self.settings.rabbit_health)
            if self.grass[cell] == 0:
                for rabbit in list(group):
                    self.weaken(group, rabbit, "deaths_hunger")

    def move(self, animals, movers, cell, to):
        if to is None:
            return
        for animal in list(movers):
            animals[cell].remove(animal)
            animals[to].append(animal)
            animal.moved = True

    def move_rabbits(self):
        def is_restless(cell):
            return self.grass[cell] == 0 or any(self.foxes[c] for c in [cell, *self.around(cell)])

        for cell in self.shuffled(c for c in self.cells if self.rabbits[c] and is_restless(c)):
            group = self.rabbits[cell]
            around = self.around(cell)
            noticed = [other for other in around if self.foxes[other]]

            def appeal(option, noticed=noticed):
                is_safe = all(distance(option, fox) > 1 for fox in noticed)
                return is_safe, self.grass[option]

            if is_couple(group) and not any(rabbit.moved for rabbit in group):
                options = filter(self.is_empty, around)
                self.move(self.rabbits, group, cell, self.best(options, appeal))
            for rabbit in self.shuffled(r for r in group if not r.moved):
                options = [c for c in around if len(self.rabbits[c]) < 2 and not self.foxes[c]]
                self.move(self.rabbits, [rabbit], cell, self.best(options, appeal))

    def is_fertile_couple(self, group, youth, fertile):
        return is_couple(group) and all(youth < one.age <= youth + fertile for one in group)

    def bear(self, animals, cell, health, event):
        """Put a new pair in the roomiest empty cell in range, and say whether there was one."""
        options = filter(self.is_empty, self.around(cell, self.settings.litter_range))
        nest = self.best(options, lambda option: sum(map(self.is_empty, self.around(option))))
        if nest is None:
            return False
        animals[nest] = self.new_pair(health)
        self.totals[event] += 2
        return True

    def breed_rabbits(self):
        settings = self.settings
        for cell in self.shuffled(self.cells):
            couple = self.is_fertile_couple(
                self.rabbits[cell], settings.rabbit_youth, settings.rabbit_fertile
            )
            if couple and self.grass[cell] > 0:
                self.bear(self.rabbits, cell, settings.rabbit_health, "births")

    def fox_move(self, cell, movers):
        """Where this many foxes go from a cell, or None if they stay."""

        def with_room(reach):
            return [c for c in self.around(cell, reach) if len(self.foxes[c]) + movers <= 2]

        seen = [c for c in with_room(self.settings.fox_sight) if self.rabbits[c]]
        prey = self.best(seen, lambda c: -distance(cell, c))
        if not prey:
            return self.best(with_room(self.settings.fox_speed), lambda c: 0)
        nearer = [
            c
            for c in with_room(self.settings.fox_speed)
            if distance(c, prey) < distance(cell, prey)
        ]
        return self.best(nearer, lambda c: -distance(c, prey))

    def move_foxes(self):
        for cell in self.shuffled(c for c in self.cells if self.foxes[c] and not self.rabbits[c]):
            group = self.foxes[cell]
            if is_couple(group) and not any(fox.moved for fox in group):
                self.move(self.foxes, group, cell, self.fox_move(cell, 2))
            else:
                for fox in self.shuffled(f for f in group if not f.moved):
                    self.move(self.foxes, [fox], cell, self.fox_move(cell, 1))

    def hunt(self):
        for cell, group in self.foxes.items():
            for fox in self.shuffled(group):
                if self.rabbits[cell]:
                    self.rabbits[cell].remove(self.random.choice(self.rabbits[cell]))
                    self.totals["deaths_fox"] += 1
                    fox.ate = True
                    fox.health = min(fox.health + 1, self.settings.fox_health)
                elif self.settings.fox_hunger:
                    self.weaken(group, fox, "fox_deaths_hunger")

    def breed_foxes(self):
        settings = self.settings
        for cell in self.shuffled(self.cells):
            group = self.foxes[cell]
            if not self.is_fertile_couple(group, settings.fox_youth, settings.fox_fertile):
                continue
            is_rested = all(self.turn - fox.last_litter >= settings.fox_litter_gap for fox in group)
            is_fed = any(fox.ate for fox in group) or not settings.fox_hunger
            if (
                is_rested
                and is_fed
                and self.bear(self.foxes, cell, settings.fox_health, "fox_births")
            ):
                for fox in group:
                    fox.last_litter = self.turn

    def arrive(self):
        settings = self.settings
        is_due = not self.arrived or (settings.fox_return and not self.count(self.foxes))
        if not (settings.foxes and is_due and self.count(self.rabbits) > settings.fox_threshold):
            return

        def sees_rabbit(cell, reach):
            return any(self.rabbits[other] for other in self.around(cell, reach))

        empty = filter(self.is_empty, self.cells)
        lairs = [cell for cell in empty if sees_rabbit(cell, 2) and not sees_rabbit(cell, 1)]
        if lairs:
            self.foxes[self.random.choice(lairs)] = self.new_pair(settings.fox_health)
            self.totals["fox_arrivals"] += 2
            self.arrived = True
