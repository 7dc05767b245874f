"""What a terminal would answer, for a program that has none and would wait."""

import re

from termvis.emulator.terminal import Emulator

_QUERY = re.compile(rb"\x1b(?:\[(0?c|>0?c|>0?q|[56]n|\?6n|18t|\?[0-9]{1,5}\$p)|\](1[01]);\?(?:\x07|\x1b\\))")
_LONGEST_QUERY = 10
#: Output is emulated only when the cursor is asked for, and then only this much of it, so as not to slow the program.
_KEPT_BYTES = 1 << 16
_FIXED = {
    b"c": "[?1;2c",
    b">c": "[>0;0;0c",
    b">q": "P>|termvis\x1b\\",
    b"5n": "[0n",
    b"10": "]10;rgb:d4d4/d7d7/e0e0\x1b\\",
    b"11": "]11;rgb:1414/1616/1f1f\x1b\\",
}


class Answers:
    def __init__(self, cols: int, rows: int) -> None:
        self._cols, self._rows, self._emulator = cols, rows, Emulator(cols, rows)
        self._unfed, self._unsearched = bytearray(), b""

    def to(self, output: bytes) -> bytes:
        """A query may be split between two calls."""
        data, at, replies = self._unsearched + output, 0, []
        for query in _QUERY.finditer(data):
            self._unfed += data[at : query.start()]
            replies.append("\x1b" + self._reply(query[1] or query[2]))
            at = query.end()
        searched = max(at, len(data) - _LONGEST_QUERY)
        self._unfed += data[at:searched]
        self._unsearched = data[searched:]
        del self._unfed[:-_KEPT_BYTES]
        return "".join(replies).encode()

    def _reply(self, query: bytes) -> str:
        if query.endswith(b"6n"):
            self._emulator.feed(bytes(self._unfed))
            self._unfed.clear()
            screen = self._emulator.screen()
            return f"[{query[:-2].decode()}{screen.cursor_y + 1};{min(screen.cursor_x + 1, self._cols)}R"
        if query.endswith(b"$p"):
            return f"[{query[:-2].decode()};0$y"  # not a mode that we know
        if query == b"18t":
            return f"[8;{self._rows};{self._cols}t"
        return _FIXED.get(query) or _FIXED[query.replace(b"0", b"")]
