"""The ecosystem's rules, slowly and obviously. It draws its own random numbers."""

import math
import random
from collections import Counter
from dataclasses import dataclass

from gridarium.rabbits.species.numbers import with_settings
from gridarium.rabbits.species.stat_names import accounts_of
from tests.reference.rabbits.land import BURROW, FENCE, POOR_SOIL, WATER, ByPlace, Land, distance

TRAITS = ("speed", "sight", "youth")


@dataclass(eq=False)
class Animal:
    female: bool
    health: int
    genes: dict
    youth: int
    age: int = 0
    moved: bool = False
    ate: bool = False
    last_litter: int = -1000


def is_couple(animals):
    return len(animals) == 2 and animals[0].female != animals[1].female


class Meadow:
    """It starts as a world does at step 0. `groups[species][cell]` is a list of animals."""

    def __init__(self, world):
        self.settings = settings = world.settings
        self.table = with_settings(settings._table, settings)
        self.accounts = {name: accounts_of(self.table, name) for name in self.table}
        self.random = random.Random(settings.seed)
        self.land = Land(world.terrain, settings.edges == "wrap")
        self.cells = self.land.cells
        self.soils = {cell: self.soil(cell) for cell in self.cells}
        self.grass = {cell: soil * settings.grass_max for cell, soil in self.soils.items()}
        self.groups = {name: {cell: [] for cell in self.cells} for name in self.table}
        self.at = {name: ByPlace(self.land, self.groups[name]) for name in self.table}
        """The same groups, by place."""
        rows = world.animals()
        for name, x, y in set(zip(rows["species"], rows["x"], rows["y"], strict=True)):
            self.groups[name][x, y] += self.new_pair(name)
        self.turn = 1
        self.arrived = self.count("fox") > 0
        self.totals = Counter()
        """Each of the world's stats, summed over the turns so far."""

    # Looking and choosing

    def soil(self, cell):
        return {WATER: 0, FENCE: 0, POOR_SOIL: self.settings.poor_soil}.get(
            self.land.ground[cell], 1
        )

    def animals(self, name):
        return [animal for group in self.groups[name].values() for animal in group]

    def occupied(self, name):
        return [cell for cell, group in self.groups[name].items() if group]

    def count(self, name):
        return len(self.animals(name))

    def has_any(self, names, place):
        return any(self.at[name][place] for name in names)

    def with_none(self, names, places):
        """Those of the places that hold none of these species."""
        for name in names:
            groups = self.at[name]
            places = [place for place in places if not groups[place]]
        return places

    def with_room(self, name, places, movers):
        groups = self.at[name]
        return [place for place in places if len(groups[place]) + movers <= 2]

    def empty(self, places):
        return self.with_none(self.table, places)

    def shuffled(self, items):
        items = list(items)
        self.random.shuffle(items)
        return items

    def best(self, options, score):
        """The option with the highest score, with ties broken at random, or None if none."""
        if not options:
            return None
        scores = {option: score(option) for option in options}
        top = max(scores.values())
        return self.random.choice([option for option in options if scores[option] == top])

    def by_chance(self, value):
        return math.floor(value + self.random.random())

    # A turn

    def take_turn(self):
        self.turn += 1
        order = self.shuffled(self.table)
        grazers = [name for name in order if not self.table[name].prey]
        hunters = [name for name in order if self.table[name].prey]
        for name in order:
            self.age(name)
        self.grow()
        for phase in (self.graze, self.move_grazers, self.breed):
            for name in grazers:
                phase(name)
        for name in hunters:
            self.move_hunters(name)
            self.hunt(name)
        for name in hunters:
            self.breed(name)
        self.let_foxes_arrive()

        self.totals["grass"] += sum(self.grass.values())
        for name, kind in self.table.items():
            animals = self.animals(name)
            self.totals[kind.plural] += len(animals)
            for trait in kind.inherits:
                self.totals[f"{name}_{trait}"] += sum(each.genes[trait] for each in animals)

    def age(self, name):
        kind = self.table[name]
        for group in self.groups[name].values():
            for animal in list(group):
                animal.age += 1
                animal.moved = animal.ate = False
                if animal.age >= kind.youth + kind.fertile + kind.old:
                    group.remove(animal)
                    self.totals[self.accounts[name].age] += 1

    def grow(self):
        settings = self.settings
        warmth = math.sin(math.tau * (self.turn - 1) / settings.year_length)
        growth = settings.grass_growth * (1 + (settings.seasons * warmth))
        for cell, soil in self.soils.items():
            self.grass[cell] = min(soil * settings.grass_max, self.grass[cell] + (soil * growth))

    # Food

    def appetite(self, name, animal):
        kind = self.table[name]
        appetite = 1
        for trait, terms in kind.inherits.items():
            gain = animal.genes[trait] - getattr(kind, trait)
            appetite += terms.cost * (-gain if trait == "youth" else gain)
        return max(appetite, 0.1)

    def heal(self, name, animal):
        animal.health = min(animal.health + 1, self.table[name].health)

    def weaken(self, name, group, animal):
        animal.health -= self.by_chance(self.appetite(name, animal))
        if animal.health <= 0:
            group.remove(animal)
            self.totals[self.accounts[name].hunger] += 1

    def graze(self, name):
        for cell in self.occupied(name):
            group = self.groups[name][cell]
            for grazer in self.shuffled(group):
                meal = self.table[name].meal * self.appetite(name, grazer)
                eaten = min(meal, self.grass[cell])
                self.grass[cell] -= eaten
                if eaten == meal or (self.settings.crumbs_heal and eaten > 0):
                    self.heal(name, grazer)
            if self.grass[cell] == 0:
                for grazer in list(group):
                    self.weaken(name, group, grazer)

    def hunt(self, name):
        kind = self.table[name]
        for cell in self.occupied(name):
            group = self.groups[name][cell]
            for hunter in self.shuffled(group):
                victims = [(prey, one) for prey in kind.prey for one in self.groups[prey][cell]]
                meal = kind.meal * self.appetite(name, hunter)
                if victims:
                    prey, victim = self.random.choice(victims)
                    self.groups[prey][cell].remove(victim)
                    self.totals[self.accounts[prey].eaten_by[name]] += 1
                    hunter.ate = True
                elif "grass" in kind.eats and self.grass[cell] >= meal:
                    self.grass[cell] -= meal
                    hunter.ate = True
                if hunter.ate:
                    self.heal(name, hunter)
                elif kind.hunger:
                    self.weaken(name, group, hunter)

    # Moving

    def pace(self, movers, luck):
        """The sight of the sharper, and the speed of the slower."""
        sight = max(animal.genes["sight"] for animal in movers)
        speed = min(animal.genes["speed"] for animal in movers)
        return math.floor(sight + luck[0]), math.floor(speed + luck[1])

    def move(self, name, movers, cell, to):
        for animal in list(movers) if to else []:
            self.groups[name][cell].remove(animal)
            self.at[name][to].append(animal)
            animal.moved = True

    def is_shelter(self, name, place):
        kind = self.table[name]
        is_burrow = self.land.ground[self.land.cell_at(place)] == BURROW
        return is_burrow and not any(self.table[threat].burrows for threat in kind.flees)

    def threats(self, name, cell, sight):
        kind = self.table[name]
        in_sight = self.land.within(cell, sight, kind)
        return [place for threat in kind.flees for place in in_sight if self.at[threat][place]]

    def is_in_danger(self, name, cell, sight):
        is_threatened = self.threats(name, cell, sight) or self.has_any(
            self.table[name].flees, cell
        )
        return is_threatened and not self.is_shelter(name, cell)

    def refuge(self, name, cell, movers, sight, speed):
        kind = self.table[name]
        threats = self.threats(name, cell, sight)
        is_caught = self.has_any(kind.flees, cell)
        shunned = self.table if movers == 2 and not kind.prey else kind.flees

        def appeal(place):
            grass = self.grass[self.land.cell_at(place)] if "grass" in kind.eats else 0
            if not (threats or is_caught):
                return 0, 0, grass
            if self.is_shelter(name, place):
                return math.inf, 0, grass
            safety = min((distance(place, threat) for threat in threats), default=0)
            return safety, distance(place, cell) if is_caught else 0, grass

        options = self.with_none(shunned, self.land.within(cell, speed, kind))
        return self.best(self.with_room(name, options, movers), appeal)

    def pasture(self, name, cell, movers, luck):
        sight, speed = self.pace(movers, luck)
        if self.grass[cell] == 0 or self.is_in_danger(name, cell, sight):
            return self.refuge(name, cell, len(movers), sight, speed)
        return None

    def move_grazers(self, name):
        for cell in self.shuffled(self.occupied(name)):
            group = self.groups[name][cell]
            luck = (self.random.random(), self.random.random())
            if is_couple(group) and not any(grazer.moved for grazer in group):
                self.move(name, group, cell, self.pasture(name, cell, group, luck))
            for grazer in self.shuffled(one for one in group if not one.moved):
                self.move(name, [grazer], cell, self.pasture(name, cell, [grazer], luck))

    def haunt(self, name, cell, movers, luck):
        """Where some hunters go from a cell, or None if they stay."""
        kind = self.table[name]
        sight, speed = self.pace(movers, luck)
        if self.is_in_danger(name, cell, sight):
            return self.refuge(name, cell, len(movers), sight, speed)
        if self.has_any(kind.prey, cell):
            return None

        def options(reach):
            shunned = set(kind.flees) - set(kind.prey)
            places = self.with_none(shunned, self.land.within(cell, reach, kind))
            return self.with_room(name, places, len(movers))

        in_sight = options(sight)
        seen = sorted({place for prey in kind.prey for place in in_sight if self.at[prey][place]})
        prey = self.best(seen, lambda place: -distance(cell, place))
        if not prey:
            return self.best(options(speed), lambda place: 0)
        nearer = [each for each in options(speed) if distance(each, prey) < distance(cell, prey)]
        return self.best(nearer, lambda place: -distance(place, prey))

    def move_hunters(self, name):
        for cell in self.shuffled(self.occupied(name)):
            group = self.groups[name][cell]
            luck = (self.random.random(), self.random.random())
            if is_couple(group) and not any(hunter.moved for hunter in group):
                self.move(name, group, cell, self.haunt(name, cell, group, luck))
            else:
                for hunter in self.shuffled(one for one in group if not one.moved):
                    self.move(name, [hunter], cell, self.haunt(name, cell, [hunter], luck))

    # Births

    def new_pair(self, name, parents=()):
        kind = self.table[name]
        pair = []
        for female in (False, True):
            genes = {trait: getattr(kind, trait) for trait in TRAITS}
            for trait, terms in kind.inherits.items() if parents else []:
                gene = self.random.choice(parents).genes[trait]
                gene += self.random.gauss(0, terms.mutation)
                genes[trait] = min(max(gene, 0), terms.highest or (2 * getattr(kind, trait)) + 2)
            pair.append(Animal(female, kind.health, genes, self.by_chance(genes["youth"])))
        return pair

    def may_breed(self, name, cell):
        kind = self.table[name]
        group = self.groups[name][cell]
        if not is_couple(group):
            return False
        are_fertile = all(one.youth < one.age <= kind.youth + kind.fertile for one in group)
        are_rested = all(self.turn - one.last_litter >= kind.litter_gap for one in group)
        has_eaten = any(one.ate for one in group) or not kind.hunger
        is_fed = has_eaten if kind.prey else self.grass[cell] > 0
        return are_fertile and are_rested and is_fed

    def breed(self, name):
        kind = self.table[name]

        def room_around(place):
            return len(self.empty(self.land.beside(self.land.cell_at(place), kind)))

        for cell in self.shuffled(
            each for each in self.occupied(name) if self.may_breed(name, each)
        ):
            parents = self.groups[name][cell]
            in_range = self.land.within(cell, kind.litter_range or self.settings.litter_range, kind)
            for _ in range(kind.litter_pairs):
                if nest := self.best(self.empty(in_range), room_around):
                    self.at[name][nest] += self.new_pair(name, parents)
                    self.totals[self.accounts[name].births] += 2
                    for parent in parents:
                        parent.last_litter = self.turn

    def let_foxes_arrive(self):
        settings = self.settings
        fox = self.table["fox"]
        is_due = not self.arrived or (settings.fox_return and not self.count("fox"))
        if not (settings.foxes and is_due and self.count("rabbit") > settings.fox_threshold):
            return

        def nearest_prey(cell):
            seen = [each for each in self.land.within(cell, 2, fox) if self.has_any(fox.prey, each)]
            return min((distance(cell, place) for place in seen), default=None)

        empty = [cell for cell in self.empty(self.cells) if self.land.is_open(cell, fox)]
        lairs = [cell for cell in empty if nearest_prey(cell) == 2]
        if lairs:
            self.groups["fox"][self.random.choice(lairs)] += self.new_pair("fox")
            self.totals["fox_arrivals"] += 2
            self.arrived = True
