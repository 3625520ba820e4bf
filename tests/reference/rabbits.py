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
    def __init__(self, settings):
        self.s = settings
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
        self.turn, self.arrived, self.totals = 1, False, Counter()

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
        return max(self.shuffled(options), key=score, default=None)

    def count(self, animals):
        return sum(map(len, animals.values()))

    def take_turn(self):
        s = self.s
        self.turn += 1
        self.age(self.rabbits, s.rabbit_youth + s.rabbit_fertile + s.rabbit_old, "deaths_age")
        self.age(self.foxes, s.fox_youth + s.fox_fertile + s.fox_old, "fox_deaths_age")
        for cell in self.cells:
            self.grass[cell] = min(s.grass_max, self.grass[cell] + s.grass_growth)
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
                eaten = min(self.s.meal, self.grass[cell])
                self.grass[cell] -= eaten
                if eaten == self.s.meal or (self.s.crumbs_heal and eaten > 0):
                    rabbit.health = min(rabbit.health + 1, self.s.rabbit_health)
            if self.grass[cell] == 0:
                for rabbit in list(group):
                    self.weaken(group, rabbit, "deaths_hunger")

    def move(self, animals, movers, cell, to):
        for animal in list(movers) if to else []:
            animals[cell].remove(animal)
            animals[to].append(animal)
            animal.moved = True

    def move_rabbits(self):
        def is_restless(cell):
            return self.grass[cell] == 0 or any(self.foxes[c] for c in [cell, *self.around(cell)])

        for cell in self.shuffled(c for c in self.cells if self.rabbits[c] and is_restless(c)):
            group, around = self.rabbits[cell], self.around(cell)
            noticed = [other for other in around if self.foxes[other]]

            def appeal(option, noticed=noticed):
                return all(distance(option, fox) > 1 for fox in noticed), self.grass[option]

            if is_couple(group) and not any(rabbit.moved for rabbit in group):
                self.move(
                    self.rabbits, group, cell, self.best(filter(self.is_empty, around), appeal)
                )
            for rabbit in self.shuffled(r for r in group if not r.moved):
                options = [c for c in around if len(self.rabbits[c]) < 2 and not self.foxes[c]]
                self.move(self.rabbits, [rabbit], cell, self.best(options, appeal))

    def is_fertile_couple(self, group, youth, fertile):
        return is_couple(group) and all(youth < one.age <= youth + fertile for one in group)

    def bear(self, animals, cell, health, event):
        options = filter(self.is_empty, self.around(cell, self.s.litter_range))
        nest = self.best(options, lambda option: sum(map(self.is_empty, self.around(option))))
        if nest:
            animals[nest] = self.new_pair(health)
            self.totals[event] += 2
        return nest

    def breed_rabbits(self):
        s = self.s
        for cell in self.shuffled(self.cells):
            couple = self.is_fertile_couple(self.rabbits[cell], s.rabbit_youth, s.rabbit_fertile)
            if couple and self.grass[cell] > 0:
                self.bear(self.rabbits, cell, s.rabbit_health, "births")

    def fox_move(self, cell, movers):
        def with_room(reach):
            return [c for c in self.around(cell, reach) if len(self.foxes[c]) + movers <= 2]

        seen = [c for c in with_room(self.s.fox_sight) if self.rabbits[c]]
        prey = self.best(seen, lambda c: -distance(cell, c))
        if not prey:
            return self.best(with_room(self.s.fox_speed), lambda c: 0)
        nearer = [
            c for c in with_room(self.s.fox_speed) if distance(c, prey) < distance(cell, prey)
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
                    fox.ate, fox.health = True, min(fox.health + 1, self.s.fox_health)
                elif self.s.fox_hunger:
                    self.weaken(group, fox, "fox_deaths_hunger")

    def breed_foxes(self):
        s = self.s
        for cell in self.shuffled(self.cells):
            group = self.foxes[cell]
            if (
                self.is_fertile_couple(group, s.fox_youth, s.fox_fertile)
                and all(self.turn - fox.last_litter >= s.fox_litter_gap for fox in group)
                and (any(fox.ate for fox in group) or not s.fox_hunger)
                and self.bear(self.foxes, cell, s.fox_health, "fox_births")
            ):
                for fox in group:
                    fox.last_litter = self.turn

    def arrive(self):
        s = self.s
        is_due = not self.arrived or (s.fox_return and not self.count(self.foxes))
        if not (s.foxes and is_due and self.count(self.rabbits) > s.fox_threshold):
            return

        def sees_rabbit(cell, reach):
            return any(self.rabbits[other] for other in self.around(cell, reach))

        empty = filter(self.is_empty, self.cells)
        if lairs := [c for c in empty if sees_rabbit(c, 2) and not sees_rabbit(c, 1)]:
            self.foxes[self.random.choice(lairs)] = self.new_pair(s.fox_health)
            self.totals["fox_arrivals"] += 2
            self.arrived = True
