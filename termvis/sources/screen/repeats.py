"""Telling output that only repeats itself, as a spinner's does, without reading the screen."""

#: Two pieces of output have the same shape if they differ only in their digits, and in which glyphs they draw.
_GLYPHS_ALIKE = bytes(range(128)).ljust(256, b"\x80")
_DIGITS = b"0123456789"
_LONGEST, _MOST_SHAPES = 4096, 128


class Repeats:
    def __init__(self) -> None:
        self._known = set[int]()  # shapes that have turned out to bring no news
        self._in_look, self._unread = set[int](), set[int]()
        self._is_too_much = False

    @property
    def only(self) -> bool:
        """Output has come since the last look, and all of it has a known shape."""
        return bool(self._unread) and not self._is_too_much and self._unread <= self._known

    def output(self, data: bytes) -> None:
        self._is_too_much |= len(data) > _LONGEST or len(self._unread) >= _MOST_SHAPES
        if not self._is_too_much:
            self._unread.add(hash(data.translate(_GLYPHS_ALIKE, _DIGITS)))

    def begin_look(self) -> None:
        self._in_look, self._unread, self._is_too_much = self._unread, set(), False

    def end_look(self, found_only_a_spinner: bool) -> None:
        shapes = self._known | self._in_look
        self._known = shapes if found_only_a_spinner and len(shapes) <= _MOST_SHAPES else set()
