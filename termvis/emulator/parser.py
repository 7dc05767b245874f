"""Splits a stream into text, controls, escape sequences and strings, where tmux does.

pyte's own parser prints DCS and APC strings and colon parameters as text, and loses private markers.
"""

import re
from collections.abc import Callable
from typing import Protocol

MAX_SEQUENCE = 63  # characters of parameters; tmux drops a sequence that has more
MAX_STRING = 1 << 16  # a longer string is skipped whole
_CANCELS = "\x18\x1a"
_TRUECOLOR = "[34]8;2" + ";(?:[01]?[0-9]?[0-9]|2[0-4][0-9]|25[0-5])" * 3
#: Pictures and gradients: one or two colours, then a narrow character (ASCII, a box, a block or braille), many times.
_MOSAIC = rf"(?:\x1b\[{_TRUECOLOR}(?:(?:;|m\x1b\[){_TRUECOLOR})?m[ -~\u2500-\u259f\u2800-\u28ff]){{4,}}+"
_TOKEN = re.compile(rf"([^\x00-\x1f\x7f]+)|({_MOSAIC})|\x1b\[([ -?]{{0,{MAX_SEQUENCE}}})([@-~])|(.)", re.DOTALL)
_STRING_END = re.compile("[\x18\x1a\x1b]")
_OSC_END = re.compile("[\x07\x18\x1a\x1b]")
_DCS_DATA = re.compile(r"(?:[^\x1b]++|\x1b[^\\])*+")


class Listener(Protocol):
    def text(self, text: str) -> None: ...
    def mosaic(self, run: str) -> None: ...
    def control(self, char: str) -> None: ...
    def escape(self, name: str) -> None: ...
    def csi(self, body: str, final: str) -> None: ...
    def string(self, introducer: str, body: str) -> None: ...


class Parser:
    """Each state takes the data and a position in it, and gives the position after what it has consumed."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._state: Callable[[str, int], int] = self._ground
        self._introducer = ""  # the character after ESC: [ for CSI, ] for OSC, P for DCS
        self._held = ""
        self.strings_begun = 0

    @property
    def in_string(self) -> bool:
        return self._state not in (self._ground, self._sequence)

    @property
    def is_at_rest(self) -> bool:
        """No sequence or string is under way."""
        return self._state == self._ground

    def feed(self, data: str) -> None:
        at = 0
        while at < len(data):
            at = self._state(data, at)

    def abandon(self) -> None:
        self._enter(self._ground)

    def _enter(self, state: Callable[[str, int], int], introducer: str = "") -> None:
        self._state, self._introducer, self._held = state, introducer, ""

    def _ground(self, data: str, at: int) -> int:
        listener = self._listener
        for token in _TOKEN.finditer(data, at):
            text, mosaic, body, final, control = token.groups()
            if text:
                listener.text(text)
            elif final:
                listener.csi(body, final)
            elif mosaic:
                listener.mosaic(mosaic)
            elif control == "\x1b":
                self._enter(self._sequence)
                return token.end()
            else:
                listener.control(control)
        return len(data)

    def _sequence(self, data: str, at: int) -> int:
        """After ESC, up to the final character. Controls act even here."""
        char, introducer, held = data[at], self._introducer, self._held
        if char == "\x1b":
            self._enter(self._sequence)
        elif char in _CANCELS:
            self._enter(self._ground)
        elif char < " ":
            self._listener.control(char)
        elif char < ("@" if introducer else "0"):
            self._held = (held + char)[: MAX_SEQUENCE + 1]
        elif char <= "~":
            self._finish(introducer, held, char)
        return at + 1

    def _finish(self, introducer: str, held: str, final: str) -> None:
        self._enter(self._dcs if introducer == "P" else self._ground)
        if introducer == "[" and len(held) <= MAX_SEQUENCE:
            self._listener.csi(held, final)
        elif introducer:
            return
        elif held or final not in "[P]X^_k":
            self._listener.escape(held + final)
        else:
            self.strings_begun += final != "["
            self._enter(self._sequence if final in "[P" else self._string, final)

    def _string(self, data: str, at: int) -> int:
        """Any ESC ends it. The backslash of ESC \\ is then an escape sequence that does nothing."""
        found = (_OSC_END if self._introducer == "]" else _STRING_END).search(data, at)
        end = found.start() if found else len(data)
        if len(self._held) <= MAX_STRING:
            self._held += data[at:end]
        if found:
            if len(self._held) <= MAX_STRING:
                self._listener.string(self._introducer, self._held)
            self._enter(self._ground)
        return end

    def _dcs(self, data: str, at: int) -> int:
        """Only ESC \\ ends it, since tmux's passthrough wraps other sequences in one."""
        skipped = _DCS_DATA.match(data, at)
        assert skipped
        if skipped.end() < len(data):
            self._state = self._dcs_escape
        return skipped.end() + 1

    def _dcs_escape(self, data: str, at: int) -> int:
        self._state = self._ground if data[at] == "\\" else self._dcs
        return at + 1
