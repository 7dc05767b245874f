"""All that the tour says: English, Chinese, Japanese. A caption has at most two lines, which fit 80 columns."""

CAPTIONS = {
    "work": (
        "Three stand-in agents are at work on one repository. Here is the first.\n"
        "termvis reads its screen, its log and its files, and the rail gives a verdict.",
        "三个替身代理正在同一个仓库里工作，这是第一个。\ntermvis 读取它的屏幕、日志和文件，由侧栏给出判定。",
        "3 つの代役エージェントが同じリポジトリで作業中です。これは 1 つ目です。\n"
        "termvis が画面・ログ・ファイルを読み、レールに判定を出します。",
    ),
    "board": (
        "The board (prefix G) has them all. One needs you, one has passed,\n"
        "and one says that all tests pass when they do not.",
        "看板（prefix G）列出所有代理：一个在等你，一个已通过，\n还有一个声称测试全部通过，其实并没有。",
        "ボード（prefix G）には全員が並びます。1 つは応答待ち、1 つは合格、\n"
        "もう 1 つは、失敗しているのに「テストはすべて通る」と言っています。",
    ),
    "jump": (
        "A jump (prefix A) takes you to the one that needs you.\nIt wants to run the tests. The demo says yes for you.",
        "跳转（prefix A）会带你到需要你的代理。\n它想运行测试，演示会替你同意。",
        "ジャンプ（prefix A）で、応答を待つエージェントへ移動します。\nテスト実行の許可は、デモが代わりに出します。",
    ),
    "memory": (
        "It hits the failure that the first agent has just mended on another branch.\n"
        "The rail remembers that, and names the file that was changed.",
        "它遇到的失败，第一个代理刚在另一个分支上修好。\n侧栏记得这件事，并指出当时改动的文件。",
        "1 つ目のエージェントが別のブランチで直したばかりの失敗に当たりました。\n"
        "レールはそれを覚えていて、変更されたファイルを示します。",
    ),
    "claim": (
        "The next jump goes to the worst result that you have not seen.\n"
        "This one says that all tests pass. They failed, and it never ran them again.",
        "再次跳转，会到你还没看过的最差结果。\n它说测试全部通过。其实测试失败了，它也没有再运行。",
        "次のジャンプは、まだ見ていない最も悪い結果へ移動します。\n"
        "「テストはすべて通る」と言っていますが、失敗したきり再実行していません。",
    ),
    "yours": (
        "Your turn: Enter goes to an agent, and d shows its diff. G is the board,\n"
        "A a jump and V the rail; here they need no prefix.",
        "轮到你了：Enter 前往代理，d 查看改动。\nG 看板，A 跳转，V 侧栏；这里不需要 prefix。",
        "操作してみてください。Enter でエージェントへ、d で差分を表示します。\n"
        "G はボード、A はジャンプ、V はレールです。ここでは prefix は不要です。",
    ),
    "keys": ("Space: next  Ctrl-C: end", "空格：下一步  Ctrl-C：结束", "Space: 次へ  Ctrl-C: 終了"),
    "last_keys": ("Ctrl-C: end", "Ctrl-C：结束", "Ctrl-C: 終了"),
    "end": (
        "Nothing of the demo is kept. For your own agents: termvis setup",
        "演示不会留下任何内容。用于你自己的代理：termvis setup",
        "デモの内容は何も残りません。自分のエージェントで使うには: termvis setup",
    ),
}
