"""Writing small TimeML corpora."""

import re
from itertools import count

_TAG = re.compile(r"\[([^]|]*)(?:\|([^]]*))?\]|\{([^}|]*)(?:\|([^}]*))?\}")


def document(text, links="", header=""):
    """`[ran]` or `[ran|STATE]` is an event, `{today|2020-03-02}` a timex, and links are as in `e1 BEFORE t1, ...`.

    Events and timexes are numbered as they come. Each instance and link has a line of its own.
    """
    events, times, instances = count(1), count(1), []

    def tag(match):
        if match[1] is None:
            return f'<TIMEX3 tid="t{next(times)}" type="DATE" value="{match[4] or "2020"}">{match[3]}</TIMEX3>'
        number = next(events)
        instances.append(f'<MAKEINSTANCE eiid="ei{number}" eventID="e{number}" tense="PAST" aspect="NONE"/>')
        return f'<EVENT eid="e{number}" class="{match[2] or "OCCURRENCE"}">{match[1]}</EVENT>'

    body = f"<TEXT>{_TAG.sub(tag, text)}</TEXT>"
    time = '<DCT><TIMEX3 tid="t0" type="DATE" value="2020-03-02">2 March</TIMEX3></DCT>'
    written = [_link(number, *link.split()) for number, link in enumerate(filter(None, links.split(",")), 1)]
    return "\n".join(["<TimeML>", header + time, body, *instances, *written, "</TimeML>\n"])


def _link(number, source, relation, target):
    first = f'timeID="{source}"' if source[0] == "t" else f'eventInstanceID="ei{source[1:]}"'
    second = f'relatedToTime="{target}"' if target[0] == "t" else f'relatedToEventInstance="ei{target[1:]}"'
    return f'<TLINK lid="l{number}" relType="{relation}" {first} {second}/>'


def write_pair(folder, key, run, name="doc"):
    for side, content in (("key", key), ("run", run)):
        (folder / side).mkdir(exist_ok=True, parents=True)
        (folder / side / f"{name}.tml").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / "key", folder / "run"


def events(number):
    return " ".join(f"[w{index}]" for index in range(1, number + 1))
