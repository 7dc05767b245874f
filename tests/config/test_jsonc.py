import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termvis.config import jsonc
from termvis.errors import TermvisError

names = st.sampled_from(["a", "b", "url//x", '/*"', "é,}"])
documents = st.dictionaries(
    names,
    st.recursive(
        st.none() | st.integers(0, 9) | names,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
        max_leaves=6,
    ),
)


@st.composite
def saved(draw):
    """A document, and a way in which somebody might have written it."""
    document = draw(documents)
    lines = json.dumps(document, indent=draw(st.sampled_from([None, 2, 4, "\t"])), ensure_ascii=False).split("\n")
    for at in range(len(lines) - 1):
        if lines[at + 1].strip()[0] in "]}" and draw(st.booleans()):
            lines[at] += ","
        lines[at] += draw(st.sampled_from(["", "", ' // say "hi", }', " /* [ */"]))
    text = draw(st.sampled_from(["", "\ufeff", "// top\n"])) + "\n".join(lines) + draw(st.sampled_from(["", "\n"]))
    return document, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=300)
@given(saved(), st.data())
def test_adding_changes_nothing_else_and_removing_gives_back_every_byte(case, data):
    document, text = case
    assert jsonc.parse(text, "file") == document
    inner = [[key] for key, value in document.items() if isinstance(value, dict | list)]
    parent = data.draw(st.sampled_from([[], *inner]))
    container = document[parent[0]] if parent else document
    key = len(container) if isinstance(container, list) else "new"
    edited = jsonc.put(text, [*parent, key], {"x": [1]})
    container.append({"x": [1]}) if isinstance(container, list) else container.update(new={"x": [1]})
    assert jsonc.parse(edited, "file") == document
    assert edited.count("\r\n") in (0, edited.count("\n"))
    assert jsonc.remove(edited, [*parent, key]) == text


@given(saved(), names)
def test_replacing_and_removing_any_member(case, name):
    document, text = case
    assert jsonc.parse(jsonc.put(text, [name], 7), "file") == document | {name: 7}
    document.pop(name, None)
    assert jsonc.parse(jsonc.remove(text, [name]), "file") == document


@settings(max_examples=300)
@given(st.text('{}[]",:/*\\\n 1a', max_size=20))
def test_noise_is_read_or_refused(text):
    try:
        document = jsonc.parse(text, "file")
    except TermvisError as error:
        assert "line" in str(error)
    else:
        assert not isinstance(document, dict) or jsonc.parse(jsonc.put(text, ["k"], 1), "file") == document | {"k": 1}


@pytest.mark.parametrize("text", ["[" * 65 + "]" * 65, "[" * 500_000], ids=len)
def test_deep_nesting_is_refused(text):
    with pytest.raises(TermvisError, match="64 levels"):
        jsonc.parse(text, "file")
