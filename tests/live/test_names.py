from termvis.panes import capture
from termvis.panes.survey import Survey
from tests.tmux_server import until

ODD = "a$b ${c} $1 \\$d"


def test_a_dollar_sign_comes_back_as_it_is(tmux, home):
    (folder := home / ODD).mkdir()
    pane = tmux("new-window", "-P", "-F", "#{pane_id}", "-c", folder, "sh", "-c", 'printf %s "$0"; cat', ODD)
    until(lambda: tmux.screen(pane))
    assert Survey.take(tmux.handle).panes[pane].path == str(folder.resolve())
    assert capture.screens(tmux.handle.run(*capture.commands({pane: 0})), {pane: 0})[pane].lines[0] == ODD
