"""Reading a file of words set apart by white space, as GRT and NTU files are."""

from collections.abc import Iterator

from kinegest.errors import FileError
from kinegest.storage.formats.text import fault, lines, quoted

_MAX_PASSED_WORDS = 100_000


class WordReader:
    """Gives a file's words in order, and knows the line for a message."""

    def __init__(self, content: bytes, name: str) -> None:
        self._name = name
        self._line_number = 1
        self._words = self._split(content)

    def fault(self, message: str) -> FileError:
        return fault(self._name, self._line_number, message)

    def take(self, wanted: str) -> str:
        word = next(self._words, None)
        if word is None:
            raise self.fault(f"the file ends where {wanted} should be. Copy or export it again.")
        return word

    def expect(self, key: str) -> None:
        word = self.take(key)
        if word.casefold() != key.casefold():
            raise self._unexpected(word, key)

    def expect_end(self) -> None:
        if (word := next(self._words, None)) is not None:
            raise self.fault(f"{quoted(word)} follows all that was announced. Mend the count.")

    def until(self, key: str) -> list[str]:
        """The words before `key`, which is passed too."""
        passed = []
        while (word := self.take(key)).casefold() != key.casefold():
            passed.append(word)
            if len(passed) > _MAX_PASSED_WORDS:
                raise self._unexpected(word, key)
        return passed

    def whole_number(self, wanted: str, most: int, least: int = 0) -> int:
        word = self.take(wanted)
        if not (word.isdecimal() and len(word) <= 20 and least <= int(word) <= most):
            raise self._unexpected(word, f"{wanted}, from {least} to {most:,}")
        return int(word)

    def numbers(self, count: int) -> list[float]:
        words = [self.take("a number") for _ in range(count)]
        try:
            return list(map(float, words))
        except ValueError:
            raise self._unexpected(" ".join(words), f"{count} numbers") from None

    def _unexpected(self, word: str, wanted: str) -> FileError:
        return self.fault(f"expected {wanted}, found {quoted(word)}. Mend it, or export again.")

    def _split(self, content: bytes) -> Iterator[str]:
        for line_number, line in enumerate(lines(content, self._name), 1):
            self._line_number = line_number
            yield from line.split()
