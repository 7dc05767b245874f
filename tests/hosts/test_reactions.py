"""Model-labelled prompts, one a line."""

import pytest

from termvis.hosts.reactions import reaction
from termvis.soul_bios.signals import Kind

PRAISE = """
thanks!
Thank you, now add a test for the empty case
Perfect. Commit it.
nice catch, fix it the same way in the parser
that worked, push it
LGTM
Looks good to me, merge it
太感谢了
Great, now do the same for orders
works perfectly now
That’s exactly what I wanted
good job on the refactor
谢谢，再加一个测试
太棒了！
很好，继续
不错，提交吧
幹得好
完美
ありがとう、次はテストを書いて
完璧です！
助かりました
いいね、そのまま進めて
素晴らしい
"""
CRITIQUE = """
that's wrong, the index starts at 1
No, that's not what I asked for
thanks, but it's still failing
you broke the build
I told you not to touch the schema
that didn't work
still broken
wtf
Why did you delete my tests?
this is useless
不对，应该用 UTC
你搞错了
还是不行
这不是我要的
又错了
谢谢，但是还是报错
違う、そっちのファイルじゃない
まだ直ってない
それは間違っています
全然ダメ
まだ動かない
そうじゃなくて、関数を分けて
"""
NEUTRAL = """
add a thank you page after checkout
print thanks when the form is sent
Fix the login bug. Thanks in advance
thanks to the cache it is fast; document that
rename thanks.html
explain why this is wrong
check if this is wrong
tell me whether it is correct or it is wrong
if it doesn't work, revert it
if the test is still failing, skip it
make sure it works perfectly on mobile
show "great job" when the user wins
find a good job queue library
is this a perfect square?
what's wrong with this query?
use the labels good, great, excellent
in case you forgot, we use pnpm
write a test for the wrong password
retry when it's not working
no thanks, leave it
is that perfect for a cache?
```\\nerror: that's wrong\\n``` explain this
帮我看看这样写对不对
如果密码错了就返回 401
实现不对称加密
这个接口不对外开放
删除没用的代码
添加一个感谢页面
实现完美哈希
这个库很好用吗
保证数据不错乱
如果还是不行就回滚
程序出错了怎么记录日志
提交后显示谢谢参与
分析最糟糕的情况
最悪計算量を教えて
ダメージ計算を実装して
パスワードが間違っている場合はエラーを返して
ダメなら元に戻して
いいねボタンを追加して
いいねを押したら通知して
ありがとうページを作って
完璧主義にならなくていい
この二つはどう違う？
さすがに長いので分割して
値が違う 場合は警告して
間違っているかどうか確認して
"""


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [
        (prompt.replace("\\n", "\n"), kind)
        for table, kind in ((PRAISE, Kind.USER_PRAISE), (CRITIQUE, Kind.USER_CRITIQUE), (NEUTRAL, None))
        for prompt in table.strip().splitlines()
    ],
)
def test_reaction(prompt, kind):
    assert reaction(prompt) == kind


def test_the_middle_of_a_long_prompt_is_taken_as_pasted():
    log = "request served\n" * 50
    assert reaction(f"{log}that's wrong\n{log}") is None
    assert reaction(f"{log}that's wrong") == Kind.USER_CRITIQUE
