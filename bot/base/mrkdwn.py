"""Text as it travels to and from Slack: entities for three signs, and players as typed."""

from rating.match import Player, Side

# Each pair of quotes, and the signs that would close it too soon.
_QUOTES = {'""': '"“”', "«»": "»", "''": "'’"}


def encode(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def decode(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def typed_guest(name: str) -> str:
    """Write a guest as someone would type them, and as Slack would deliver that."""
    if name.isalpha():
        return f"guest:{name}"
    usable = (pair for pair, ends in _QUOTES.items() if set(ends).isdisjoint(name))
    quotes = next(usable, "«»")
    return f"guest:{quotes[0]}{encode(name)}{quotes[1]}"


def typed_player(player: Player) -> str:
    return typed_guest(player.name) if player.is_guest else f"<@{player.key}>"


def typed_sides(side_a: Side, side_b: Side) -> str:
    return " vs ".join(" ".join(map(typed_player, side)) for side in (side_a, side_b))
