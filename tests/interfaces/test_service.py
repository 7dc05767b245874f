import asyncio
import gc
import weakref

from termvis.sidecar import service


def test_an_ended_soul_is_freed_though_python_starts_no_collection(monkeypatch, request):
    monkeypatch.setattr(service, "COLLECT_EVERY_S", 0.01)
    monkeypatch.setattr(service, "COLLECT_SHARE", 1.0)
    gc.disable()
    request.addfinalizer(gc.enable)

    async def live_and_end():
        served = service.Service("/")
        soul = weakref.ref(served.souls.create("brief"))
        served.souls.remove(soul())
        async with asyncio.timeout(15), asyncio.TaskGroup() as group:
            jobs = [group.create_task(job) for job in served.jobs()]
            while soul():
                await asyncio.sleep(0.01)
            for job in jobs:
                job.cancel()
        return soul()

    assert asyncio.run(live_and_end()) is None
