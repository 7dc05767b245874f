"""Settings that show only in a running tmux."""

import json

from tests.tmux_server import until


def configure(home, text):
    (home / ".config/termvis").mkdir(parents=True, exist_ok=True)
    (home / ".config/termvis/config.json").write_text(text if isinstance(text, str) else json.dumps(text))


def test_a_running_rail_follows_both_files_and_outlasts_a_broken_edit(tmux, home):
    tmux.attach()
    tmux.puppet("termvis", "tmux", "--").reaches("idle")
    rail = tmux.rail()
    (home / "termvis.config.jsonc").write_text('{"life": {"title": "Project"}}')
    until(lambda: "Project" in tmux.screen(rail))
    configure(home, {"life": {"title": "Mine"}})
    until(lambda: "Mine" in tmux.screen(rail))
    configure(home, '{"life":\n{"title": 3}}')
    until(lambda: "config.json:2" in tmux.screen(rail))
    assert "Mine" in tmux.screen(rail)


def test_flags_outrank_files_and_outlive_a_toggle(tmux, home):
    configure(home, {"life": {"title": "Mine"}})
    tmux.attach()
    tmux.puppet("termvis", "tmux", "--title", "#[fg=red]$a 日本;", "--soul-reply", "Hello there", "--").reaches("idle")
    tmux.termvis("toggle", "-t", "%0")
    tmux.termvis("toggle", "-t", "%0")
    until(lambda: all(text in tmux.screen(tmux.rail()) for text in ("#[fg=red]$a 日本;", "Hello there")))


def test_the_layout_settings(tmux, home):
    def rail_with(**layout):
        configure(home, {"life": {"layout": layout}})
        tmux.termvis("toggle", "-t", "%0")
        place = tmux.format(tmux.rail(), "#{pane_left} #{pane_width}")
        tmux.termvis("toggle", "-t", "%0")
        return place

    assert rail_with(side="left", maxRailWidth=33) == "0 33"
    assert rail_with(minRailWidth=50) == "110 50"
    assert rail_with(minHostCols=150) == "0 160"


def test_screen_reader_mode_stacks_a_reader_under_the_host(tmux, home):
    configure(home, {"accessibility": {"screenReaderMode": True}})
    tmux.puppet("termvis", "tmux", "--").reaches("idle")
    until(lambda: "puppet is ready for a prompt." in tmux.screen("%1"))
    assert tmux.format("%1", "#{pane_left} #{pane_width}") == "0 160"


def test_a_running_rail_follows_its_side_its_width_and_screen_reader_mode(tmux, home):
    def beside_the_host():
        return tmux("list-panes", "-f", "#{!=:#{pane_id},%0}", "-F", "#{pane_left} #{pane_width}")

    tmux.puppet("termvis", "tmux", "--").reaches("idle")
    configure(home, {"life": {"layout": {"side": "left", "maxRailWidth": 32}}})
    until(lambda: beside_the_host() == "0 32")
    configure(home, {"accessibility": {"screenReaderMode": True}})
    until(lambda: beside_the_host() == "0 160")
    until(lambda: "puppet is ready for a prompt." in tmux.screen(":.1"))


def test_signals_are_kept_only_when_asked(tmux, home):
    kept = home / ".local/state/termvis/signals.jsonl"
    for trace in (False, True):
        assert not kept.exists()
        configure(home, {"life": {"trace": trace}})
        host = tmux.puppet("termvis", "tmux", "--")
        host.reaches("idle")
        host.order("exit", 0)
        host.reaches("")
    assert [json.loads(line)["kind"] for line in kept.read_text().splitlines()] == ["session.start", "session.end"]
    assert kept.stat().st_mode & 0o777 == 0o600


def test_a_saved_profile_takes_effect_at_once(tmux, home):
    host = tmux.puppet("termvis", "run", "--")
    host.paint("pondering")
    host.reaches("idle")
    (home / ".config/termvis/hosts").mkdir(parents=True)
    rule = 'version = 1\n[[rules]]\nname = "mine"\nstate = "working"\nmatch.screen = "pondering"\n'
    (home / ".config/termvis/hosts/generic.toml").write_text(rule)
    host.reaches("working")
