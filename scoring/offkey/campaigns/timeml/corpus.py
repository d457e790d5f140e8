"""A key and its runs, both in TimeML."""

from offkey.campaigns.campaign import Reading
from offkey.campaigns.semeval import check_with_timeml
from offkey.campaigns.timeml.rules import TimeMLRules
from offkey.corpus.contents import Contents
from offkey.corpus.inline import read_inline
from offkey.corpus.request import Request
from offkey.formats.document_files import domains_of
from offkey.formats.format import Entry
from offkey.model import Layer


def read_corpus(request: Request) -> Reading:
    contents: list[Contents] = []
    firsts: dict[str, Entry] = {}
    for source in request.sources:
        key = contents[0] if request.key and contents else None
        contents.append(
            read_inline(request, source, key, lambda name, own: firsts[name].frame if name in firsts else None)
        )
        firsts.update(
            {name: entry for name, entry in contents[-1].entries.items() if entry.frame and name not in firsts}
        )
    sides = [each.side() for each in contents]
    frames = {name: entry.frame for name, entry in firsts.items() if entry.frame}
    documents = {name: entry.text for name, entry in firsts.items() if entry.text}
    # The key is often flat, while a submission has its domains.
    domains = next((each for each in map(domains_of, sides) if len(set(each.values())) > 1), {})
    have_links = all(Layer.RELATIONS in side.account.layers for side in sides)
    rules = TimeMLRules(frames, domains, have_links, request.options["sound_closure"])
    return Reading(sides.pop(0) if request.key else None, sides, documents, rules)


def check_corpus(request: Request) -> Reading:
    return check_with_timeml(request, read_corpus)
