import json
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termvis.memory import Memory, lexical
from termvis.memory.records import LIMITS
from termvis.soul_bios.signals import Kind
from tests.memory.telling import DAY, T0, fail, fix, tell, texts

NOTES = [
    "The cart total is rounded half up before tax is added",
    "Database migrations need the postgres container running",
    "购物车的总价在计算税费之前四舍五入",
    "数据库连接超时的时候需要重启容器",
    "ログイン画面のテストがタイムアウトで失敗した",
    "ビルドの前に依存関係を更新する",
    "'); DROP TABLE records; -- 100%_",
]


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("rounding of the cart total", 0),
        ("POSTGRES", 1),
        ("购物车总价", 2),
        ("数据库超时", 3),
        ("税", 2),
        ("ログインのテスト失敗", 4),
        ("ﾋﾞﾙﾄﾞ", 5),
        ("'); DROP TABLE records; --", 6),
        ("%_", 6),
        ("kubernetes ingress", None),
        ("", None),
    ],
)
def test_recall(memory, opened, query, note):
    for text in NOTES:
        memory.remember(text, "semantic", T0)
    assert [hit.text for hit in opened().recall(query, T0 + DAY)] == ([] if note is None else [NOTES[note]])


@given(st.lists(st.text(max_size=40), min_size=1, max_size=12), st.text(max_size=20))
def test_the_index_gives_the_plain_cosine(notes, query):
    index = lexical.Index()
    for number, text in enumerate(notes * 2):
        index.add(str(number % len(notes)), text)
    index.remove("0")
    plain = {str(at): min(1, lexical.likeness(query, lexical.folded(text))) for at, text in enumerate(notes) if at}
    assert index.alike(query, -2) == pytest.approx(plain)


def test_only_what_is_worth_keeping_leaves_working_memory(memory):
    for kind in (Kind.SESSION_START, Kind.USER_SUBMIT, Kind.TURN_COMPLETE):
        tell(memory, kind, T0)
    for at, command in enumerate(["ls", "rm -rf build/a", "rm -rf build/b", "rm -rf build/b"]):
        tell(memory, Kind.APPROVAL_PENDING, T0 + at, command=command)
    tell(memory, Kind.USER_DENY, T0 + 4)
    tell(memory, Kind.HOST_ERROR, T0 + 5, text="rate limit")
    assert len(memory.working("a")) == 9
    assert texts(memory, "episodic") == []
    memory.recall("anything", T0 + 700)
    kept = [text.rpartition(": ")[2] for text in texts(memory, "episodic")]
    assert kept == ["rm -rf build/a", "rm -rf build/b", "rm -rf build/b", "rate limit"]


def test_conflicts(memory):
    first = memory.remember("The integration tests need docker running", "semantic", T0)
    assert memory.remember("the integration tests need Docker running.", "semantic", T0).id == first.id
    second = memory.remember("The integration tests do not need docker running", "semantic", T0 + 1)
    assert [(one.confidence, one.conflicts) for one in memory.records()] == [
        (pytest.approx(0.5), (second.id,)),
        (0.7, (first.id,)),
    ]
    memory.remember("The build is reproducible on arm", "episodic", T0)
    memory.remember("The build is not reproducible on arm", "quarantine", T0)
    memory.reflect(T0 + 600)
    assert texts(memory, "episodic") + texts(memory, "quarantine") == ["The build is reproducible on arm"]


def test_recall_and_citing_strengthen_and_are_saved_later(memory, opened):
    record = memory.remember("cart rounding", "episodic", T0)
    memory.recall("cart", T0 + 1)
    memory.cite([record.id, "unknown"], T0 + 1)
    assert opened().records() == [record]
    memory.reflect(T0 + 2)
    (kept,) = opened().records()
    assert (kept.importance, kept.strength, kept.access_count) == (pytest.approx(0.6), 24, 1)


def test_the_reflective_layer_is_opt_in_and_never_fades(memory, opened):
    assert memory.remember("I said so", "reflective", T0) is None
    keen = opened(reflective=True)
    keen.remember("I said so", "reflective", T0)
    keen.reflect(T0 + 999 * DAY)
    assert [len(one.recall("said", T0 + 999 * DAY)) for one in (memory, keen)] == [0, 1]


def test_condensing_needs_eight_episodes_and_a_new_one(memory, opened):
    for number in range(20):
        assert memory.condensable() == (number >= 8)
        memory.remember(f"episode {number}", "episodic", T0 + number)
    assert [record.text for record in memory.episodes(16)] == [f"episode {number}" for number in range(4, 20)]
    memory.mark_condensed(record.id for record in memory.episodes())
    assert not opened().condensable()
    memory.remember("one more", "episodic", T0 + 30)
    assert memory.condensable()


def test_a_change_of_embedder_loses_nothing(memory, opened):
    money, boxes = (memory.remember(text, "semantic", T0 + at).id for at, text in enumerate(NOTES[:2]))
    assert memory.unembedded("small", 1) == [(boxes, NOTES[1])]
    memory.set_vectors("small", {money: [3, 0], boxes: [0, 2], "gone": [1, 1]})
    memory.set_vectors("large", {money: [0, 0, 1]})
    later = opened()
    assert [later.unembedded(name, 9) for name in ("small", "large")] == [[], [(boxes, NOTES[1])]]
    assert [hit.id for hit in later.recall("money", T0, vector=[1, 0.1], embedder="small")] == [money]
    (hit,) = later.recall("container", T0 + 1 + 7 * DAY, vector=[1, 0, 0], embedder="large")
    assert (hit.id, hit.score) == (boxes, pytest.approx(0.5))
    assert [hit.id for hit in later.recall("cart", T0, vector=[1, 0, 0, 0], embedder="small")] == [money]


def test_a_clock_that_is_set_back_loses_nothing(memory):
    fail(memory, T0)
    memory.reflect(T0 - 365 * DAY)
    assert len(memory.records("episodic")) == 1
    assert fail(memory, T0 - 365 * DAY, session="b").fact.values["secondsAgo"] == 0
    assert fail(memory, T0 + DAY, session="c")


def test_a_leap_forward_deletes_nothing_until_reflection(memory):
    fail(memory, T0)
    assert memory.recall("rounding", T0 + 365 * DAY) == []
    assert fail(memory, T0 + 5, session="b")


def test_snapshot(memory):
    fail(memory, T0)
    data, checksum = memory.snapshot("all", "a")
    assert checksum == sha256(data.encode()).hexdigest()[:12]
    assert json.loads(data)["quarantine"][0]["createdAt"] == T0 * 1000
    assert list(json.loads(memory.snapshot("working", "a")[0])) == ["scope", "working"]


_STEPS = st.lists(
    st.tuples(
        st.sampled_from(["fail", "fix", "error", "recall", "semantic", "reflective"]),
        st.integers(0, 12),
        st.sampled_from([1, 30, 599, 601, DAY, 16 * DAY, 31 * DAY]),
    ),
    max_size=30,
)


def _lived(steps, reflecting):
    memory, now = Memory.transient(reflective=True), T0
    for what, number, wait in steps:
        for part in (0.3, 0.6, 1) if reflecting else ():
            memory.reflect(now + wait * part)
        now += wait
        if what == "fail":
            fail(memory, now, f"t.py::test_{number}")
        elif what == "fix":
            fix(memory, now, f"{number}.py")
        elif what == "error":
            tell(memory, Kind.HOST_ERROR, now, text=f"status {number}")
        elif what == "recall":
            memory.recall(f"test_{number}", now, limit=99)
        else:
            memory.remember(sha256(bytes(number)).hexdigest(), what, now)
        assert all(len(memory.records(layer)) <= limit for layer, limit in LIMITS.items())
        assert len(memory.working("a")) <= 20
    memory.reflect(now + DAY)
    return [(one.text, one.layer, round(one.importance, 6), one.strength) for one in memory.records()]


@given(_STEPS)
def test_limits_hold_and_it_does_not_matter_how_often_it_reflects(steps):
    with pytest.MonkeyPatch.context() as patch:
        for layer in LIMITS:
            patch.setitem(LIMITS, layer, 2)
        assert _lived(steps, reflecting=True) == _lived(steps, reflecting=False)


def test_a_flood_of_stray_failures_does_not_push_out_a_fix():
    memory = Memory.transient()
    fail(memory, T0)
    fix(memory, T0 + 1, "cart.py")
    for number in range(300):
        fail(memory, T0 + 2, "", command=f"grep word{number}", runner="")
    assert [len(memory.records(layer)) for layer in ("quarantine", "episodic")] == [32, 200]
    assert fail(memory, T0 + DAY).fact.values["changed"] == "cart.py"
