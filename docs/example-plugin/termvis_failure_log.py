"""A termvis plugin that notes each failure in ~/failures.log, and puts a caption under each picture."""

from pathlib import Path


def on_signal(signal: dict) -> None:
    if signal["kind"] == "tool.failure":
        with (Path.home() / "failures.log").open("a") as log:
            log.write(f"{signal['ts']} {signal['payload'].get('command', '')}\n")


def after_render(picture: dict) -> dict:
    return picture | {"payload": f"{picture['payload']}\n{picture['alt']}"}
