import math

import numpy as np

from lessons_lib import LCG, hull_dobell


def plain_step(x, a, c, m):
    return (a * x + c) % m


def stream(step=plain_step, keep=lambda x, m: x):
    """A looping solution, with its step or what it records replaced."""

    def solution(seed, a, c, m, n):
        states, x = [], seed
        for _ in range(n):
            x = step(x, a, c, m)
            states.append(keep(x, m))
        return states

    return solution


states = stream()


def masked(x, a, c, m):
    return (a * x + c) & (m - 1) if m.bit_count() == 1 else (a * x + c) % m


def walk(x, a, c, m):
    """(tail, period), by remembering every state."""
    seen = {}
    while x not in seen:
        seen[x] = len(seen)
        x = (a * x + c) % m
    return seen[x], len(seen) - seen[x]


def until_seed(seed, a, c, m, limit=math.inf):
    x, count = (a * seed + c) % m, 1
    while x != seed and count < limit:
        x, count = (a * x + c) % m, count + 1
    return count


def floyd(seed, a, c, m):
    slow, fast = states(seed, a, c, m, 2)
    while slow != fast:
        slow, fast = (a * slow + c) % m, states(fast, a, c, m, 2)[1]
    return until_seed(slow, a, c, m)


def brent(seed, a, c, m):
    marker, x, power, count = seed, (a * seed + c) % m, 1, 1
    while marker != x:
        if count == power:
            marker, power, count = x, 2 * power, 0
        x, count = (a * x + c) % m, count + 1
    return count


def primes(m):
    return [p for p in divisors(m) if divisors(p) == [p]]


def divisors(m):
    return [d for d in range(2, m + 1) if m % d == 0]


def rules(
    coprime=lambda c, m: math.gcd(c, m) == 1,
    factors=primes,
    four=lambda b, m: m % 4 != 0 or b % 4 == 0,
    less=1,
):
    """The three conditions, with any one part replaced."""
    return lambda a, c, m: (
        coprime(c, m) and all((a - less) % p == 0 for p in factors(m)) and four(a - less, m)
    )


def jump(x, a, c, m, steps, double=lambda a, c: (a * a, a * c + c), halve=lambda n: n // 2):
    while steps:
        if steps % 2:
            x = (a * x + c) % m
        a, c = (value % m for value in double(a, c))
        steps = halve(steps)
    return x


def geometric_sum(x, a, c, m, steps):
    total = steps if a == 1 else (pow(a, steps, m * (a - 1)) - 1) // (a - 1)
    return (pow(a, steps, m) * x + c * total) % m


def by_matrix(x, a, c, m, steps, reduce=lambda matrix, m: matrix % m):
    total, matrix = np.eye(2, dtype=object), np.array([[a, c], [0, 1]], dtype=object)
    for digit in reversed(f"{steps:b}"):
        if digit == "1":
            total = total @ matrix % m
        matrix = reduce(matrix @ matrix, m)
    return (total[0, 0] * x + total[0, 1]) % m


def never_reduced(x, a, c, m, steps):
    while steps:
        if steps % 2:
            x = (a * x + c) % m
        a, c, steps = a * a, a * c + c, steps // 2
    return x


def whole_power(x, a, c, m, steps):
    total = steps if a == 1 else (a**steps - 1) // (a - 1)
    return (a**steps * x + c * total) % m


def divides_a_remainder(x, a, c, m, steps):
    power = pow(a, steps, m)
    return (power * x + c * ((power - 1) // (a - 1))) % m


def by_halving(x, a, c, m, steps):
    if steps == 0:
        return x
    if steps % 2:
        return by_halving((a * x + c) % m, a, c, m, steps - 1)
    return by_halving(x, a * a % m, (a * c + c) % m, m, steps // 2)


def always_geometric(x, a, c, m, steps):
    return (pow(a, steps, m) * x + c * ((pow(a, steps, m * (a - 1)) - 1) // (a - 1))) % m


VALID = {
    "lcg-states": [
        states,
        stream(masked),
        lambda *args: np.array(states(*args)),
        lambda *args: (x for x in states(*args)),
        lambda x, a, c, m, n: [jump(x, a, c, m, k + 1) for k in range(n)],
    ],
    "lcg-period": [
        lambda *args: walk(*args)[1],
        floyd,
        brent,
        lambda x, a, c, m: np.unique(states(x, a, c, m, 2 * m)[m:]).size,
    ],
    "full-period": [(61, 7), [3541, 3599], np.array([121, 49]), (1801.0, 11)],
    "hull-dobell": [
        rules(),
        lambda *args: np.bool(rules()(*args)),
        lambda a, c, m: walk(0, a, c, m)[1] == m,
        lambda a, c, m: math.gcd(c, m) == 1 and (a - 1) ** 7 % m == 0 and (m % 4 > 0 or a % 4 == 1),
    ],
    "lcg-jump": [
        jump,
        geometric_sum,
        by_matrix,
        lambda *args: jump(*args, lambda a, c: (a**2, (a + 1) * c)),
        by_halving,
    ],
}

MISTAKES = {
    "lcg-states": [
        (lambda x, a, c, m, n: [x, *states(x, a, c, m, n - 1)], "starts with the seed"),
        (lambda x, a, c, m, n: [x, *states(x, a, c, m, n)], "starts with the seed"),
        (lambda x, a, c, m, n: states(x, a, c, m, n + 1)[1:], "skip a state"),
        (lambda x, a, c, m, n: states(x, a, c, m, n - 1), "asked for 6 states and got 5"),
        (lambda x, a, c, m, n: [(a * x + c) % m] * n, "Store the new state"),
        (lambda *args: states(*args)[-1], "one number"),
        (stream(lambda x, a, c, m: a * x + c % m), "brackets"),
        (stream(lambda x, a, c, m: a * x % m + c), "brackets"),
        (stream(lambda x, a, c, m: a * x % m), "c is missing"),
        (stream(lambda x, a, c, m: a * (x + c) % m), "before multiplying"),
        (stream(lambda x, a, c, m: (c * x + a) % m), "Each step multiplies"),
        (stream(lambda x, a, c, m: (a * float(x) + c) % m), "16 digits"),
        (stream(lambda x, a, c, m: int((a * float(x) + c) % m)), "16 digits"),
        (stream(keep=lambda x, m: np.float64(x)), "16 digits"),
        (stream(lambda x, a, c, m: (a * np.int64(x) + c) % m), "overflow at 64"),
        (stream(lambda x, a, c, m: (a * np.uint64(x) + c) % m), "overflow at 64"),
        (stream(keep=lambda x, m: x / m), "Do not divide"),
        (stream(keep=lambda x, m: x / (m - 1)), "Do not divide"),
        (stream(keep=lambda x, m: x // m), "Do not divide"),
        (stream(keep=lambda x, m: str(x)), "real numbers"),
        (stream(keep=lambda x, m: [x]), "an array of shape"),
    ],
    "lcg-period": [
        (lambda x, a, c, m: m, "upper limit"),
        (lambda *args: walk(*args)[1] + 1, "too high"),
        (lambda *args: walk(*args)[1] - 1, "too low"),
        (lambda *args: walk(*args)[0], "length of the tail"),
        (lambda *args: sum(walk(*args)), "expected `5`, and got `7`. You count the tail"),
        (lambda x, a, c, m: len(set(states(x, a, c, m, m))), "count the tail"),
        (until_seed, "waiting for the seed"),
        (lambda x, a, c, m: until_seed(x, a, c, m, limit=m), "unless there is a tail"),
        (lambda x, a, c, m: states(x, a, c, m, m).index(x) + 1, "has a tail of 2"),
        (lambda x, a, c, m: LCG(x, a=a, c=c, m=m).cycle().period, "`LCG` refuses"),
        (lambda x, a, c, m: LCG(x, a=a % m, c=c, m=m).cycle().period, "`LCG` refuses"),
        (lambda x, a, c, m: walk(0, a, c, m)[1], "two visits"),
        (lambda *args: walk(*args)[1] if sum(walk(*args)) < args[3] else None, "`m + 1` states"),
        (walk, "one number"),
        (lambda x, a, c, m: len(set(states(x, a, c, m, m + 5)[5:])), "tail of 9"),
        (lambda x, a, c, m: len(set(states(x, a, c, m, 500)[10:])), "`m + 1` states"),
    ],
    "full-period": [
        ((61, 9), "9 divides both"),
        ((21, 7), "the prime 3"),
        ((31, 7), "period is 450. Condition 3"),
        ((60, 7), "add 1"),
        ((7, 61), "other way round"),
        ((1, 7), "from 2 to 3599"),
        ((3601, 7), "from 2 to 3599"),
        ((61.5, 7), "whole numbers"),
        (61, "two whole numbers"),
    ],
    "hull-dobell": [
        (rules(four=lambda b, m: True), "left out the rule about 4"),
        (rules(four=lambda b, m: b % 4 == 0), "always apply"),
        (rules(four=lambda b, m: m % 4 == 0 and b % 4 == 0), "You demand"),
        (rules(factors=divisors), "primes only"),
        (rules(factors=lambda m: [p for p in primes(m) if p < m]), "m itself"),
        (rules(factors=lambda m: [p for p in primes(m) if p * p <= m]), "above √m"),
        (rules(factors=lambda m: [p for p in primes(m) if p <= 13]), "the prime 97"),
        (rules(factors=lambda m: primes(m)[:1]), "Condition 2 fails"),
        (rules(coprime=lambda c, m: True), "Condition 1 fails"),
        (rules(coprime=lambda c, m: c == 1 or (c > 0 and m % c > 0)), "Condition 1 fails"),
        (rules(less=0), "in place of"),
        (lambda a, c, m: bool(hull_dobell(a, c, m)), "yourself"),
        (
            rules(
                factors=lambda m: [
                    d for d in divisors(m) if set(divisors(d)[:-1]).isdisjoint([2, 3, 5])
                ]
            ),
            "m=49",
        ),
    ],
    "lcg-jump": [
        (lambda x, *rest: [x, *states(x, *rest)][-1], "one by one"),
        (lambda x, a, c, m, n: jump(x, a, c, m, n + 1), "one step away"),
        (lambda x, a, c, m, n: jump(x, a, c, m, n) + m, "not below m"),
        (lambda *args: jump(*args, double=lambda a, c: (a * a, c)), "Check the increment"),
        (lambda *args: jump(*args, double=lambda a, c: (a * a, 2 * c)), "Check the increment"),
        (lambda x, a, c, m, n: jump(x, a, c, m, n % m), "need not be m"),
        (lambda x, a, c, m, n: jump(x, a, c, m, int(f"{n:b}"[::-1], 2)), "backwards"),
        (divides_a_remainder, "after taking a remainder"),
        (whole_power, "thousands of digits"),
        (never_reduced, "thousands of digits"),
        (lambda *args: by_matrix(*args, reduce=lambda matrix, m: matrix), "thousands of digits"),
        (lambda *args: jump(*args, double=lambda a, c: (a * a, a * a * c + c)), "too soon"),
        (lambda *args: jump(*args, double=lambda a, c: (2 * a, a * c + c)), "add up to"),
        (lambda *args: jump(*args, halve=lambda n: int(n / 2)), "16 digits"),
        (always_geometric, "separate case"),
    ],
}
