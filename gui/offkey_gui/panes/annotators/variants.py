"""A dispute's variants, each with its digit and its votes."""

import html
from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QTextBrowser

from offkey.campaigns.team import Voters
from offkey.model.annotation import format_spans
from offkey.model.wording import counted
from offkey.review.among.claims import Claim
from offkey.review.among.disputes import Dispute
from offkey.review.among.wording import Teller, decided_how, state_of
from offkey_gui.theme import Theme

_QUESTIONS = {"span": "Which belongs here?", "field": "Which value?", "relation": "Which relation?"}


class VariantList(QTextBrowser):
    def __init__(self, theme: Theme, take: Callable[[int], object]) -> None:
        super().__init__(openLinks=False)
        self._theme = theme
        self.setAccessibleName("Variants")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.document().setDocumentMargin(10)
        self.anchorClicked.connect(lambda link: take(int(link.fragment())))

    def show_dispute(
        self, dispute: Dispute, teller: Teller, named: Callable[[Voters], str], ticked: Collection[Claim] | None
    ) -> None:
        colours, size = self._theme.colours, dispute.voters.bit_count()

        def faint(text: str) -> str:
            return f"<span style='color:{colours.faint}'>{html.escape(text)}</span>"

        def votes(voters: Voters) -> str:
            dots = ("●" * voters.bit_count()).ljust(size, "○")
            who = faint(named(voters) if voters else "no annotator")
            return f"<span style='color:{colours.accent}'>{dots}</span> {who}"

        rows = []
        for number, each in enumerate(dispute.variants):
            mark = "" if ticked is None else "☑ " if each.claim in ticked else "☐ "
            said = mark + html.escape(teller.claim(each.claim))
            said = f"<a href='#{number}' style='color:{colours.text};text-decoration:none'>{said}</a>"
            lines = [
                said
                + (
                    f" {faint(format_spans(each.claim.spans))}"
                    if dispute.kind == "span" and teller.words(each.claim)
                    else ""
                ),
                votes(each.voters),
            ]
            if each.decision:
                state = f"<b style='color:{colours.tp if each.is_taken else colours.faint}'>{state_of(each)}</b>"
                lines.append(f"{state} {faint(f'{decided_how(each)}, {each.decision.who}')}")
            rows.append((str(number + 1), "<br>".join(lines)))
        if dispute.abstainers:
            rows.append(("0", f"Nothing here<br>{votes(dispute.abstainers)}"))
        table = "".join(f"<tr><td><big><b>{digit}</b></big></td><td>{said}</td></tr>" for digit, said in rows)
        question = _QUESTIONS[dispute.kind] if dispute.is_open else "Settled"
        heading = question if ticked is None else "Tick several, and press Enter"
        about = (
            f"{dispute.document}, {counted(size, 'annotator')}" if dispute.kind == "span" else teller.subject(dispute)
        )
        self.setHtml(f"<big><b>{heading}</b></big><br>{faint(about)}<table cellpadding='5'>{table}</table>")
