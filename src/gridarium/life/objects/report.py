"""An identification in full: every key, and a sentence."""

from typing import Any

_KEYS = (
    *("kind", "name", "period", "speed", "direction", "dx", "dy", "apgcode", "growth"),
    *("settled_at", "final_population", "checked_to", "population", "rule", "census"),
)
_SENTENCES = {
    "empty": "There are no live cells.",
    "still life": "A still life of {population:,} cells",
    "oscillator": "An oscillator of period {period:,}",
    "spaceship": "A spaceship of period {period:,} that travels at {speed} {direction}ly",
    "gun": "A gun: it stays where it is, and adds {growth:,} cells every {period:,} generations.",
    "puffer": "A puffer: it moves on, and adds {growth:,} cells every {period:,} generations.",
    "settles": "It settles at generation {settled_at:,}, with {final_population:,} cells.",
    "unsettled": "It was still changing at generation {checked_to:,}.",
}


def report(facts: dict[str, Any]) -> dict[str, Any]:
    """A key that does not apply is None."""
    sentence = _SENTENCES[facts["kind"]].format(**facts)
    if facts.get("final_population") == 0:
        sentence = f"It dies out at generation {facts['settled_at']:,}."
    if facts.get("too_large"):
        sentence = f"It is too large to examine, and had not recurred by {facts['checked_to']:,}."
    sentence = sentence.replace(" 1 cells", " 1 cell").replace(" 1 generations", " generation")
    if not sentence.endswith("."):
        sentence += f": the {facts['name']}." if facts.get("name") else "."
    return {"description": sentence} | {key: facts.get(key) for key in _KEYS}
