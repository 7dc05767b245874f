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
    "plugin": (
        "For the keys, and to see every agent in tmux, put this line in {path}:",
        "要使用快捷键并查看 tmux 中的所有代理，请把这一行加入 {path}：",
        "キー操作と、tmux 内のすべてのエージェントの表示には、次の行を {path} に追加します:",
    ),
    "add_it": ("Add it now?", "现在添加吗？", "今すぐ追加しますか？"),
    "next": ("Next: termvis tmux -- gemini", "下一步：termvis tmux -- gemini", "次へ: termvis tmux -- gemini"),
    "stopped": (
        "nothing was saved; `termvis setup --yes` asks no questions",
        "未保存任何内容；`termvis setup --yes` 不会提问",
        "何も保存していません。`termvis setup --yes` なら質問しません",
    ),
}
