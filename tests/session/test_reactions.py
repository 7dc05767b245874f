"""Model-labelled prompts, one a line."""

from pathlib import Path

import pytest

from termvis.session.reactions import reaction
from termvis.soul_bios.signals import Kind

PROMPTS = Path(__file__).with_name("prompts")


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [
        (prompt.replace("\\n", "\n"), kind)
        for name, kind in (("praise", Kind.USER_PRAISE), ("critique", Kind.USER_CRITIQUE), ("neutral", None))
        for prompt in (PROMPTS / f"{name}.txt").read_text("utf-8").splitlines()
    ],
)
def test_reaction(prompt, kind):
    assert reaction(prompt) == kind


def test_the_middle_of_a_long_prompt_is_taken_as_pasted():
    log = "request served\n" * 50
    assert reaction(f"{log}that's wrong\n{log}") is None
    assert reaction(f"{log}that's wrong") == Kind.USER_CRITIQUE
