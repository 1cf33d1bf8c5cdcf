"""Make a wrong answer from an honest one, by changing one fact. Real models' errors are mostly additions."""

import random
import re

OPPOSITES = """increase/decrease increased/decreased increases/decreases more/less higher/lower high/low before/after
first/last large/small larger/smaller long/short positive/negative good/bad best/worst friendly/rude fast/slow
praised/criticized agreed/refused accepted/rejected won/lost allowed/banned safe/dangerous hot/cold open/closed
add/remove include/exclude always/never many/few most/least early/late easy/difficult supports/opposes guilty/innocent
expensive/cheap recommended/discouraged confirmed/denied strong/weak inside/outside above/below popular/unpopular"""
OPPOSITE = {a: b for pair in OPPOSITES.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*")
NUMBER = re.compile(r"(?<![\w.:\n])(?<![Pp]assage )\d+(?= [a-z])")

Change = tuple[int, int, str]


def changes(text: str, source: str, chance: random.Random) -> list[list[Change]]:
    """The possible changes of each kind: a negation, an opposite, another name, another number."""
    negations = [
        (found.start(), found.end(), found[1] if found[2] else f"{found[1]} not")
        for found in re.finditer(r"\b(is|are|was|were|will|should|can|could)( not)?\b(?= [a-z])", text)
    ]
    words = re.finditer(r"\b[a-z]+\b", text)
    kinds = [negations, [(word.start(), word.end(), OPPOSITE[word[0]]) for word in words if word[0] in OPPOSITE]]
    for pattern in (NAME, NUMBER):
        # Another of the source's own, so that no search for new words can find the change.
        others = sorted({other for other in pattern.findall(source) if other not in text})
        kinds.append(
            [(found.start(), found.end(), chance.choice(others)) for found in pattern.finditer(text) if others]
        )
    return [kind for kind in kinds if kind]


def change_one_fact(text: str, source: str) -> tuple[str, list[int]] | None:
    """The changed text, and where the change is."""
    chance = random.Random(text)
    kinds = changes(text, source, chance)
    if not kinds:
        return None
    start, end, words = chance.choice(chance.choice(kinds))
    return text[:start] + words + text[end:], [start, start + len(words)]
