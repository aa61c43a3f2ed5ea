"""The one error that a user can cause, and help with wording it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place and the mend."""


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put a file's name, or another place, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return ' Did you mean x?' for the nearest choice, or nothing if none is near."""
    from difflib import get_close_matches

    spelling = {choice.casefold(): choice for choice in choices}
    word = word.casefold()[:100]
    nearest = [each for each in spelling if word in each.split("_")] or get_close_matches(
        word, spelling, n=1
    )
    return f" Did you mean {spelling[nearest[0]]}?" if nearest else ""
