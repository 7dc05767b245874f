"""Every setting. The docstrings become the schema's descriptions and docs/settings.md."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from termvis.config.rail_size import Placement, Side
from termvis.data import wire
from termvis.data.wire import Limits

Language = Literal["en", "zh", "ja"]
Archetype = Literal["quiet-oracle", "warm-scout", "playful-synth", "custom"]
ThemeName = Literal["moon-white-flow", "neon-vein", "dawn-glass"]
Fit = Literal["contain", "cover", "stretch"]
SoulMode = Literal["companion", "minimal", "transparent"]
PictureMode = Literal["kitty", "iterm", "sixels", "symbols-truecolor", "symbols-256", "mono", "ascii", "plain"]
Provider = Literal["auto", "openai", "deepseek", "anthropic", "ollama", "codex", "none"]

Name = Annotated[str, Limits(min_length=1, max_length=60)]
Text = Annotated[str, Limits(max_length=500)]
Path = Annotated[str, Limits(max_length=1000, pattern=r"^[^\x00]+$")]
Level = Annotated[int, Limits(ge=0, le=3)]
Cells = Annotated[int, Limits(ge=4, le=200)]
Align = Annotated[str, Limits(pattern=r"^(top|mid|bottom),(left|mid|right)$")]
Scale = Literal["max"] | Annotated[float, Limits(gt=0, le=100)]
Variable = Annotated[str, Limits(max_length=64, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Url = Annotated[str, Limits(max_length=500, pattern=r"^https?://[^\s/@]+(/\S*)?$")]
MAX_REMOTES = 50
_PLACEMENT = Placement()


def _key(name: str) -> str:
    return "baseURL" if name == "base_url" else wire.camel(name)


class Section(wire.Record):
    __pydantic_config__: ClassVar[wire.Json] = {**wire.Record.__pydantic_config__, "alias_generator": _key}


@dataclass(frozen=True)
class Ui(Section):
    language: Language = "en"
    """The language of the rail, the board, the reader, `setup` and the soul's speech."""


@dataclass(frozen=True)
class Render(Section):
    backend: Literal["auto", "bundled", "system", "disabled"] = "auto"
    """Which chafa draws pictures: `bundled` is chafa.py, `system` the program, and `auto` the first that is there."""
    chafa_path: Path | None = None
    """The chafa program, 1.12 or newer. Setting it makes `auto` prefer it."""
    prefer_pixel_protocol: bool = True
    """Whether `termvis render` may use kitty, iterm and sixels."""
    fallback_chain: tuple[PictureMode, ...] = (
        "kitty", "iterm", "sixels", "symbols-truecolor", "symbols-256", "mono", "ascii", "plain",
    )  # fmt: skip
    """What `termvis render` tries, in order."""
    symbols: Annotated[str, Limits(max_length=100, pattern=r"^[a-z]+([+,-][a-z]+)*$")] = "half+quad+space"
    """chafa's symbol classes, for your own pictures."""
    font_ratio: Annotated[str, Limits(pattern=r"^[1-9]\d?/[1-9]\d?$")] = "1/2"
    """A cell's width to its height."""
    timeout_ms: Annotated[int, Limits(ge=100, le=60_000)] = 5000
    """How long the chafa program may take."""


@dataclass(frozen=True)
class Theme(Section):
    name: ThemeName = "moon-white-flow"
    """The rail's colours."""
    background: Literal["auto", "dark", "light"] = "auto"
    """Your terminal's background. `auto` asks the terminal."""
    minimum_contrast: Annotated[float, Limits(ge=1, le=21)] = 4.5
    """Text colours are adjusted until they have this contrast with the background."""
    respect_no_color: bool = True
    """Whether `NO_COLOR` is obeyed."""


@dataclass(frozen=True)
class Accessibility(Section):
    screen_reader_mode: bool = False
    """Plain sentences in place of the rail, in a pane under the host."""
    reduce_motion: bool = False
    """No blinking, breathing, beating or animation."""


@dataclass(frozen=True)
class MoodDisplay(Section):
    show_heartbeat: bool = True
    """Whether the rail shows the pulse."""
    show_figures: bool = False
    """Whether the rail shows the mood's figures, such as valence. `e` in a rail always shows them."""


@dataclass(frozen=True)
class Layout(Section):
    side: Side = _PLACEMENT.side
    """The side of the host on which the rail opens. With `right`, the host keeps its pane number."""
    min_host_cols: Annotated[int, Limits(ge=20, le=500)] = _PLACEMENT.min_host_cols
    """If the host would have fewer columns, the rail becomes a strip under it."""
    min_rail_width: Annotated[int, Limits(ge=10, le=200)] = _PLACEMENT.min_rail_width
    """The fewest columns for the rail, which otherwise takes a quarter of the pane."""
    max_rail_width: Annotated[int, Limits(ge=10, le=200)] = _PLACEMENT.max_rail_width
    """The most columns for the rail."""


@dataclass(frozen=True)
class SpeakingStyle(Section):
    brevity: Level = 2
    """How brief its sentences are: higher is shorter."""
    warmth: Level = 2
    """Its tone, from matter-of-fact to warm."""
    metaphor: Level = 1
    """Its wording, from literal to figurative."""
    emoji: Level = 0
    """How many emoji it uses, from none to many."""


@dataclass(frozen=True)
class Persona(Section):
    name: Name = "Termvis Soul"
    """What the soul is called."""
    archetype: Archetype = "quiet-oracle"
    """The built-in character, and its manner. `custom` leaves the manner to `role`, `style` and `traits`."""
    role: Text = ""
    """What it is to you, such as "pair programmer"."""
    style: Text = ""
    """How it speaks, such as "dry and exact"."""
    traits: Annotated[tuple[Name, ...], Limits(max_length=12)] = ("calm", "observant", "helpful")
    """A few adjectives that describe it to the model."""
    speaking_style: SpeakingStyle = field(default_factory=SpeakingStyle)


@dataclass(frozen=True)
class Soul(Section):
    enabled: bool = True
    """If false, the rail has no avatar, pulse or Soul Says, and no model is called."""
    mode: SoulMode = "companion"
    """`companion` shows everything; `minimal` leaves out the avatar and the recent events; `transparent` leaves
    out the avatar and speech, and shows the mood's figures."""
    narration: Text = ""
    """A note of your own that stays in the rail."""
    reply: Text = ""
    """Words of your own for the soul to say when the host starts."""
    session: Annotated[str, Limits(pattern=r"^[A-Za-z0-9_.-]{1,120}$")] | None = None
    """A session id by which programs can address the soul, besides its pane's id."""
    persona: Persona = field(default_factory=Persona)


@dataclass(frozen=True)
class Life(Section):
    title: Text = ""
    """The rail's heading, before the project, and in place of the soul's name."""
    message: Text = ""
    """A line under the state, while the host has nothing to show there."""
    avatar: Path | None = None
    """A PNG, JPEG, GIF, WebP or SVG, a folder with one for each emotion, or a Codex pet's folder. Relative to
    the file that names it."""
    avatar_width: Cells | None = None
    """The most columns that the avatar takes."""
    avatar_height: Annotated[int, Limits(ge=2, le=100)] | None = None
    """The most rows that the avatar takes."""
    avatar_fit: Fit = "contain"
    """How your image fills its box."""
    avatar_align: Align = "mid,mid"
    """Where the image sits in its box: `top`, `mid` or `bottom`, then `left`, `mid` or `right`."""
    avatar_scale: Scale = "max"
    """The avatar's zoom: `max`, or a factor such as 0.5 for half the fitted size."""
    max_fps: Annotated[int, Limits(ge=1, le=12)] = 4
    """The most frames a second in the rail's animation."""
    trace: bool = False
    """Keep each signal in `signals.jsonl` in the state folder, up to 2 MiB."""
    auto_rail: Literal["off", "each", "shared"] = "off"
    """Open rails automatically: `each` gives one to every host that the plugin finds, `shared` one to each window."""
    layout: Layout = field(default_factory=Layout)
    soul: Soul = field(default_factory=Soul)


@dataclass(frozen=True)
class Notify(Section):
    message: bool = True
    """Show each notice as a message in tmux's status line."""
    bell: bool = False
    """Ring the terminal's bell at each notice."""
    desktop: bool = False
    """Show each notice on the desktop: through the terminal if it can (also over SSH), or notify-send or osascript."""
    command: Annotated[str, Limits(max_length=2000, pattern=r"^[^\x00]*$")] = ""
    """A shell command to run at each notice. It gets TERMVIS_TEXT, TERMVIS_EVENT, TERMVIS_VERDICT, TERMVIS_HOST,
    TERMVIS_PANE and TERMVIS_PROJECT, and for a remote's host TERMVIS_SERVER."""


@dataclass(frozen=True)
class Checks(Section):
    commands: tuple[Annotated[str, Limits(min_length=1, max_length=200)], ...] = ()
    """More commands that count as tests, each by its first words, such as `./verify`."""


@dataclass(frozen=True)
class Llm(Section):
    provider: Provider = "auto"
    """Who writes the soul's sentences. Nothing is sent while `security.network` is off."""
    model: Annotated[str, Limits(max_length=200, pattern=r"^[\w@][^\s]*$")] | None = None
    """The model's name. By default, the provider's small model."""
    api_key_env: Variable | None = None
    """The name of the variable that holds the key; never the key."""
    base_url: Url | None = None
    """The address of a compatible server. It is sent a key only if `apiKeyEnv` names one."""
    max_tokens: Annotated[int, Limits(ge=64, le=32_000)] = 1024
    """The most tokens in one reply."""
    timeout_ms: Annotated[int, Limits(ge=100, le=600_000)] = 45_000
    """How long one call may take, with its retries."""


@dataclass(frozen=True)
class Embedding(Section):
    provider: Literal["lexical", "openai", "ollama"] = "lexical"
    """How memories are compared. `lexical` is local; the others need `security.network`."""
    model: Annotated[str, Limits(max_length=200, pattern=r"^[\w@][^\s]*$")] | None = None
    """The embedding model. By default, text-embedding-3-small or nomic-embed-text."""
    api_key_env: Variable | None = None
    """The name of the variable that holds the key."""
    base_url: Url | None = None
    """The address of a compatible server."""


@dataclass(frozen=True)
class Cognition(Section):
    enabled: bool = True
    """Whether the soul may call its provider at all."""
    daily_calls: Annotated[int, Limits(ge=0, le=100_000)] = 200
    """The most requests in a day, over all hosts. A sentence takes three."""
    safety_judge: bool = False
    """Have the model check each sentence too, in a fourth request."""
    reflection_tick_interval: Annotated[int, Limits(ge=1, le=10_000)] = 20
    """After this many batches of signals, memory is tidied, and the model, if there is one, may summarise it."""
    llm: Llm = field(default_factory=Llm)
    embedding: Embedding = field(default_factory=Embedding)


@dataclass(frozen=True)
class Memory(Section):
    scope: Literal["project", "session"] = "project"
    """`project` stores each project's memory; `session` keeps nothing on disk."""
    reflective: bool = False
    """Also keep the soul's own sentences, in the reflective layer."""


@dataclass(frozen=True)
class Security(Section):
    network: bool = False
    """Your consent to calling a model. `termvis setup --provider` gives it."""
    exec_allowlist: tuple[Path, ...] = ("chafa",)
    """The programs that termvis may run for a client of MCP or JSON-RPC: names on PATH, or whole paths."""
    file_read_allowlist: tuple[Path, ...] = (".",)
    """The folders from which termvis may read images for such a client. Relative ones start at the project."""
    trusted_plugins: tuple[Name, ...] = ()
    """The Python plugins to load, by the names of their entry points."""
    host_logs: bool = True
    """Read the session logs that the hosts write, for their commands, replies and plans."""
    relay_panes: bool = True
    """Let the plugin look for a host on the screen of a pane that runs ssh, `docker exec` or another relay."""


@dataclass(frozen=True)
class Remote(Section):
    # A misspelt `command` would leave `ssh NAME` in its place.
    __pydantic_config__: ClassVar[wire.Json] = {**Section.__pydantic_config__, "extra": "forbid"}

    name: Annotated[str, Limits(pattern=r"^\w[\w.@-]{0,59}$")]
    """What the lists call it."""
    command: tuple[Path, ...] = ()
    """The words that run a program there, such as `["docker", "exec", "-i", "box"]`. By default, `ssh NAME`."""
    program: Annotated[str, Limits(max_length=500, pattern=r"^[\w./~][\w./~+@-]*$")] = "termvis"
    """Where termvis is there."""


def _few_and_distinct(remotes: tuple[Remote, ...]) -> tuple[Remote, ...]:
    if len(remotes) > MAX_REMOTES:
        raise ValueError(f"there are more than the limit of {MAX_REMOTES}")
    if len({one.name.lower() for one in remotes}) < len(remotes):
        raise ValueError("two have the same name; rename one")
    return remotes


@dataclass(frozen=True)
class Settings(Section):
    """termvis's configuration."""

    version: Literal[1] = 1
    """The version of this file's format."""
    profile: Name = "default"
    """A name for this set-up. Each name has a separate memory. The rail shows the name unless it is `default`."""
    ui: Ui = field(default_factory=Ui)
    theme: Theme = field(default_factory=Theme)
    accessibility: Accessibility = field(default_factory=Accessibility)
    mood: MoodDisplay = field(default_factory=MoodDisplay)
    life: Life = field(default_factory=Life)
    notify: Notify = field(default_factory=Notify)
    checks: Checks = field(default_factory=Checks)
    render: Render = field(default_factory=Render)
    cognition: Cognition = field(default_factory=Cognition)
    memory: Memory = field(default_factory=Memory)
    security: Security = field(default_factory=Security)
    remotes: Annotated[tuple[Remote, ...], wire.Check(_few_and_distinct)] = ()
    """Other machines whose hosts are listed here, each with a `name`. `termvis remote add` writes them."""


def from_json(values: wire.Json) -> Settings:
    """From values that have been validated."""
    return wire.decode(Settings, values)
