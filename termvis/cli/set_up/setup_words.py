"""All that `setup` says: English, Chinese, Japanese."""

LANGUAGES = ("en", "zh", "ja")
ASK_LANGUAGE = "Language / 语言 / 言語"

WORDS = {
    "archetype": ("Character", "角色", "キャラクター"),
    "like_it": ("Keep this one?", "就用这个吗？", "これにしますか？"),
    "name": ("Its name", "它的名字", "名前"),
    "role": ("What it is to you", "它是你的什么", "あなたにとっての役割"),
    "style": ("How it speaks", "说话风格", "話し方"),
    "traits": ("Its traits, with commas between them", "性格（用逗号分隔）", "性格（カンマ区切り）"),
    "about_models": (
        "termvis needs no model. With one, the soul says a sentence now and then. Short, redacted excerpts are then "
        "sent to that provider, which may cost money.",
        "termvis 不需要模型。配置模型后，灵魂偶尔会说一句话；届时会向该服务商发送去除了机密的简短摘录，可能产生费用。",
        "termvis はモデルなしで動きます。モデルがあると、ソウルがときどき一言話します。"
        "その際、秘密情報を除いた短い抜粋がプロバイダーに送られ、料金がかかることがあります。",
    ),
    "provider": ("Provider", "模型服务商", "プロバイダー"),
    "found": (
        "{variable} is set, and termvis does not use it. To allow that: termvis setup --provider {provider}",
        "已设置 {variable}，但 termvis 不会使用它。如需允许：termvis setup --provider {provider}",
        "{variable} が設定されていますが、termvis は使いません。許可するには: termvis setup --provider {provider}",
    ),
    "key_missing": (
        "{variable} is not set here. Export it in the shell from which you start a host.",
        "当前未设置 {variable}。请在启动宿主的 shell 中导出它。",
        "{variable} が設定されていません。ホストを起動するシェルでエクスポートしてください。",
    ),
    "saved": ("Saved {path}.", "已保存 {path}。", "{path} を保存しました。"),
    "changes": ("Settings, in {path}:", "设置（{path}）：", "設定（{path}）:"),
    "default": ("(the default)", "（默认值）", "（既定値）"),
    "save_it": ("Save all of this?", "全部保存吗？", "すべて保存しますか？"),
    "plugin": (
        "The tmux plugin finds your agents in every pane, however you start them,\nand binds three keys. In {path}:",
        "tmux 插件会发现各个窗格中的代理（无论如何启动），并绑定三个按键。\n在 {path} 中：",
        "tmux プラグインは、起動のしかたを問わず各ペインのエージェントを見つけ、\n3 つのキーを割り当てます。{path} に:",
    ),
    "marks": (
        "Your status line can count who needs you, fails or works (▲2 ✗1 ►3),\nand mark their windows. In {path}:",
        "状态栏可以显示有几个代理在等你、失败或工作中（▲2 ✗1 ►3），\n并标记它们的窗口。在 {path} 中：",
        "ステータス行に、応答待ち・失敗・作業中の数（▲2 ✗1 ►3）を表示し、\n"
        "そのウィンドウに印を付けられます。{path} に:",
    ),
    "add_it": ("Add it?", "添加吗？", "追加しますか？"),
    "rails": (
        "A rail is the side pane that shows an agent's verdict. One can open by itself\n"
        "beside each agent, or the agents in a window can share one.",
        "侧栏是显示代理判定结果的窗格。它可以在每个代理旁自动打开（each），\n也可以由同一窗口的代理共用一个（shared）。",
        "レールは、エージェントの判定を表示する横のペインです。各エージェントの横に\n"
        "自動で開くことも（each）、ウィンドウ内で 1 つを共有することも（shared）できます。",
    ),
    "which_rails": ("Automatic rails", "自动侧栏", "自動レール"),
    "desktop": (
        "Desktop notices reach you while you are in a browser, also over ssh\nin most terminals.",
        "即使你在浏览器中，桌面通知也能提醒你；多数终端通过 ssh 也可以。",
        "デスクトップ通知なら、ブラウザーを見ている間も届きます。\n多くの端末では ssh 越しでも使えます。",
    ),
    "turn_on": ("Turn it on?", "开启吗？", "有効にしますか？"),
    "focus": (
        "The agent in the active pane calls you only if tmux can tell that you have\nleft the terminal. In {path}:",
        "只有 tmux 知道你已离开终端，当前窗格中的代理才会通知你。\n在 {path} 中：",
        "アクティブなペインのエージェントが通知するには、端末から離れたことを\ntmux が知る必要があります。{path} に:",
    ),
    "send_test": ("Send a test notice?", "发送一条测试通知吗？", "テスト通知を送りますか？"),
    "test_notice": (
        "This is how an agent will call you.",
        "代理会这样通知你。",
        "エージェントはこのように通知します。",
    ),
    "arrived": ("Did it arrive?", "收到了吗？", "届きましたか？"),
    "not_arrived": (
        "Allow notifications for your terminal; some show none while they have the focus.\n"
        "notify.command can push to a phone (see docs/tmux.md), and the bell works anywhere.",
        "请允许终端发送通知；有些终端在获得焦点时不显示通知。\n"
        "notify.command 可推送到手机（见 docs/tmux.md），响铃则到处可用。",
        "端末の通知を許可してください。フォーカス中は通知を出さない端末もあります。\n"
        "notify.command でスマートフォンにも送れます（docs/tmux.md）。ベルはどこでも使えます。",
    ),
    "next_server": (
        "tmux reads it when it next starts. In one that is running: tmux source-file {path}",
        "tmux 下次启动时会读取它。已在运行的 tmux 中：tmux source-file {path}",
        "tmux の次回起動時に読み込まれます。起動中の tmux では: tmux source-file {path}",
    ),
    "attach_again": (
        "focus-events counts from the next time that you attach.",
        "focus-events 在下次连接（attach）时生效。",
        "focus-events は次にアタッチしたときから有効です。",
    ),
    "next": ("Next: termvis tmux -- gemini", "下一步：termvis tmux -- gemini", "次へ: termvis tmux -- gemini"),
    "next_with_plugin": (
        "Now start your agents in tmux, as you always do.",
        "现在像平时一样在 tmux 中启动代理即可。",
        "あとは、いつもどおり tmux でエージェントを起動してください。",
    ),
    "keys": ("The keys:", "按键：", "キー:"),
    "keys_with_plugin": (
        "The keys, once the plugin is loaded:",
        "加载插件后的按键：",
        "プラグインを読み込むと使えるキー:",
    ),
    "key_toggle": ("opens or closes the rail", "打开或关闭侧栏", "レールを開く・閉じる"),
    "key_jump": ("jumps to the agent that needs you", "跳到需要你的代理", "応答を待つエージェントへ移動"),
    "key_list": ("shows the board of all your agents", "显示所有代理的看板", "全エージェントのボードを表示"),
    "stopped": (
        "nothing was saved; `termvis setup --yes` asks no questions",
        "未保存任何内容；`termvis setup --yes` 不会提问",
        "何も保存していません。`termvis setup --yes` なら質問しません",
    ),
}
