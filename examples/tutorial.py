"""Writes the made-up files of docs/tutorial.md into the current folder.

Each graph has something planted in it, so that an answer can be checked against the truth.
"""

import csv
import random
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from pathlib import Path

uniform = random.Random(1).random  # The one method whose sequence Python promises to keep.


def write(name: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    with Path(name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


def proteins() -> None:
    """Twenty modules of fifteen proteins. Within a module, odd ones tend to bind even ones."""
    stickiness = [0.4 + uniform() for _ in range(300)]
    found: list[tuple[str, str]] = []
    missed: list[tuple[str, str]] = []
    for a, b in combinations(range(300), 2):
        fit = 0.004 if a // 15 != b // 15 else 0.7 if a % 2 != b % 2 else 0.05
        if uniform() < fit * stickiness[a] * stickiness[b]:
            (missed if uniform() < 0.1 else found).append((f"P{a:03}", f"P{b:03}"))
    write("screen.csv", "protein1 protein2", found)
    write("second-screen.csv", "protein1 protein2", missed)
    # The disease involves the first two modules, and half of their genes are known.
    write("disease.csv", "node label", [(f"P{a:03}", "disease") for a in range(30) if a % 4 < 2])


def purchases() -> None:
    """Each customer has one hobby, and buys mostly from its shelf."""
    shelves = ["Baking", "Camping", "Chess", "Cycling", "Gardening", "Painting"]
    rows = []
    for customer, item in product(range(200), range(120)):
        liking = 0.9 if customer % 6 == item // 20 else 0.03
        if uniform() < liking / (1 + item % 20) ** 0.4:
            rows.append((customer, item))
    write("purchases.csv", "customer product", rows)
    titles = [(item, f"{shelves[item // 20]} {1 + item % 20}") for item in range(120)]
    write("products.csv", "product title", titles)


def payments() -> None:
    """Accounts pay others nearby. Five form a ring, and two pay strangers all over."""
    rows = []
    for payer, payee in product(range(300), repeat=2):
        rate = 0.25 if abs(payer - payee) <= 10 else 0.001
        if payer % 60 == payee % 60 == 7:
            rate = 1
        elif payer in (100, 200):
            rate = max(rate, 0.06)
        if payer != payee and uniform() < rate:
            rows.append((f"A{payer:03}", f"A{payee:03}"))
    write("payments.csv", "payer payee", rows)


def food_web() -> None:
    """Four guilds. Each eats the one below, and less carbon flows at each level."""
    guilds = {"alga": 10, "grazer": 16, "fish": 12, "bird": 6}
    species = [
        (f"{guild}{number + 1}", guild, level)
        for level, (guild, count) in enumerate(guilds.items())
        for number in range(count)
    ]
    rows = [
        (resource, consumer, round(10 ** (2 - low + uniform()), 1))
        for (resource, _, low), (consumer, _, high) in product(species, repeat=2)
        if uniform() < {1: 0.45, 2: 0.04}.get(high - low, 0)
    ]
    write("web.csv", "resource consumer weight", rows)
    write("guilds.csv", "node label", [(name, guild) for name, guild, _ in species])


if __name__ == "__main__":
    proteins()
    purchases()
    payments()
    food_web()
