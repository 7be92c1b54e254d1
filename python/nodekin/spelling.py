"""The engine's messages name options as the command line does. Python's users read keywords.

Only what is shown changes: `notes`, `summary` and an error's `args` keep the engine's text.
"""

import re

# False in a process that serves the command line.
in_keywords = True

# Those that are not simply the option with underscores.
KEYWORDS = {
    "--from": "format",
    "--undirected": "directed=False",
    "--one-mode": "two_mode=False",
    "--names id|label": "names",
    "--member NAME": "member",
    "-m": "measure=",
    "`nodekin measures`": "`nodekin.measures()`",
}
FLAGS = "directed|two-mode|unweighted|exhaustive|keep-connected|temporal|skip-unknown"
# Each with what a message may suggest as its value.
CHOICES = (
    r"duplicates (?:sum|max|first|last|count)|(?:negative|missing-weight) (?:skip|abs)"
    r"|names (?:id|label)|from (?:edgelist|adjlist|matrix|metis)|encoding [a-z]+-\d+"
    r"|columns [\w.]+(?:,[\w.]*\w)+|time [\w.]+(?= or |$)"
)
OTHERS = (
    "columns|drop|duplicates|edges|encoding|format|holdout|jitter|max-divergence|member|memory|min-score"
    "|min-weight|missing-weight|names|negative|neighbours|nodes|output|runs|samples|test|time"
)
# Text in quotes is the user's, and is matched only to be passed over.
OPTION = (
    r"(?<!\w)'.*?'(?!\w)|(?<![^\s(])"
    rf"(?:--(?P<flag>{FLAGS})|--(?P<choice>{CHOICES})(?!\|)"
    rf"|(?P<special>{'|'.join(map(re.escape, KEYWORDS))})|--(?P<other>{OTHERS}))"
    r"(?![\w/-]|\.\w)"
)


def keyword(option: str) -> str:
    return KEYWORDS.get(f"--{option}", option.replace("-", "_"))


def respell(match: re.Match[str]) -> str:
    if match["flag"]:
        return f"{keyword(match['flag'])}=True"
    if match["choice"]:
        option, value = match["choice"].split()
        return f'{keyword(option)}="{value}"'
    if match["other"]:
        return keyword(match["other"])
    return KEYWORDS.get(match[0], match[0])


def for_python(message: str) -> str:
    return re.sub(OPTION, respell, message) if in_keywords else message
