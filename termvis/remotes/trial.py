"""Trying remotes once, just as the hub would reach them."""

import asyncio
from collections.abc import Sequence

from termvis.config.load import load
from termvis.config.settings import Remote, from_json
from termvis.remotes import commands
from termvis.remotes.link import RemoteLink


def try_all(remotes: Sequence[Remote]) -> list[RemoteLink]:
    async def together() -> list[RemoteLink]:
        return await asyncio.gather(*map(_try, remotes))

    return asyncio.run(together())


def first_that_is_there(candidates: Sequence[Remote]) -> RemoteLink:
    """They differ in where they look for termvis. If it is in none of those places, the first."""
    missing = []
    for remote in candidates:
        if not (link := try_all([remote])[0]).is_missing:
            return link
        missing.append(link)
    return missing[0]


def hosts(link: RemoteLink) -> int:
    return sum(len(server.hosts) for server in link.servers)


def describe(link: RemoteLink) -> str:
    if not link.is_up:
        return f"unreachable: {link.problem}"
    return f"termvis {link.version}, with {hosts(link) or 'no'} host{'s' * (hosts(link) != 1)}"


async def _try(remote: Remote) -> RemoteLink:
    key_names = commands.key_names(from_json(load("/", checker=None).values))
    link = RemoteLink(remote, lambda: commands.environment("", key_names), lambda: None)
    trying, tried = asyncio.create_task(link.try_once()), asyncio.create_task(link.was_tried.wait())
    await asyncio.wait([trying, tried], return_when="FIRST_COMPLETED")
    trying.cancel()
    tried.cancel()
    await asyncio.wait([trying])
    if not trying.cancelled():
        trying.result()
    return link
