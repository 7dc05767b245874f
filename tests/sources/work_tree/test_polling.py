import asyncio

from termvis.sources.work_tree.polling import Poller


def test_a_host_that_comes_to_rest_makes_no_other_host_look_and_an_edit_makes_all():
    async def main():
        poller, looks, tree = Poller(), [], [0]

        async def who_looks():
            looks.clear()
            await poller.look()
            return "".join(looks)

        poller.add(lambda: looks.append("a"), lambda: tree[0], 0.0)
        assert [await who_looks(), await who_looks()] == ["a", ""]
        poller.add(lambda: looks.append("b"), lambda: tree[0], 0.0)
        assert [await who_looks(), await who_looks()] == ["b", ""]
        tree[0] += 1
        assert [await who_looks(), await who_looks()] == ["ab", ""]

    asyncio.run(main())
