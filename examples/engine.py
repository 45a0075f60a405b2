#!/usr/bin/env python3
"""An engine that uses nothing of pinochle-ai, to port to your own language.

docs/tasks/engines.md has the protocol. To play it:
pinochle tournament "engine:cmd=python3 examples/engine.py" random
"""

import json
import sys

RANKS = "9JQKTA"


def choose(legal: list[str], trump: str, led: str | None) -> str:
    if "pass" in legal:  # the list has the declarations after it
        return legal[-1]
    # Low cards go first, and trumps last.
    cards = sorted(legal, key=lambda card: (card[1] == trump, RANKS.index(card[0])))
    winners = [
        card for card in cards if led and card[1] == led[1] and RANKS.index(card[0]) > RANKS.index(led[0])
    ]
    return (winners or cards)[0]


def main() -> None:
    trump, led = "", None
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"protocol": 1, "version": "1"}), flush=True)
        elif message["type"] == "deal":
            trump, led = message["upcard"][1], None
        elif message["type"] == "action" and len(message["action"]) == 2:
            led = None if led else message["action"]
        elif message["type"] == "turn":
            print(json.dumps({"action": choose(message["legal"], trump, led)}), flush=True)


if __name__ == "__main__":
    main()
