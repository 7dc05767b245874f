from string import Formatter
from typing import get_args

import pytest

from termvis.config.settings import Language
from termvis.render.words import words


def placeholders(language):
    return {
        key: {name for _, name, _, _ in Formatter().parse(phrase) if name}
        for key, phrase in words(language).items()
        if not key.endswith(".one")
    }


@pytest.mark.parametrize("language", [language for language in get_args(Language) if language != "en"])
def test_every_language_has_the_same_keys_and_placeholders(language):
    assert placeholders(language) == placeholders("en")
