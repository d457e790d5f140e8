"""Settling disputes: the queue, the text, the variants with their votes, and a key for each decision."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QMenu, QPushButton, QTextBrowser, QWidget

from offkey.campaigns.team import Voters
from offkey.model import OffkeyError
from offkey.model.wording import counted, listed
from offkey.review.among.claims import Claim
from offkey.review.among.curation import Curation, Rule
from offkey.review.among.disputes import Dispute
from offkey.review.among.wording import Teller, votes_text
from offkey.review.decision import Decision
from offkey_gui.panes.annotators import handover
from offkey_gui.panes.annotators.correcting import CorrectionForm
from offkey_gui.panes.annotators.passage import DisputedText, lanes
from offkey_gui.panes.annotators.queue import OPEN, ORDERS, USUAL, Queue, Shortlist
from offkey_gui.panes.annotators.variants import VariantList
from offkey_gui.panes.annotators.work import TeamWork
from offkey_gui.widgets.basic import Chooser, boxed, button, column, label, splitter, tool_row
from offkey_gui.widgets.exportable import under
from offkey_gui.widgets.tables import Column, ItemTable

_RULES: dict[Rule, str] = {
    "unanimous": "All That Are Unanimous\tU",
    "majority": "All That Have a Majority\tA",
    "single": "Documents That Only One Did",
}


class DisputesTab(QWidget):
    def __init__(self, work: TeamWork) -> None:
        super().__init__()
        self._work = work
        self._queue: Queue | None = None
        self._place = 0
        self._several: set[Claim] | None = None
        """What is ticked, while several variants are being chosen."""
        self._last: Dispute | None = None
        """The one last settled by hand."""
        self._open: dict[str, int] = {}
        self._shown = Chooser("Which disputes", lambda each: self._list(), 16)
        self._order = Chooser("Order of the disputes", lambda each: self._list(), 14)
        self._order.offer([(name, name) for name in ORDERS], None)
        self._progress = label(bold=True)
        self._progress.setAccessibleName("Progress")
        self._hiding = QCheckBox("Hide names")
        self._hiding.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._hiding.toggled.connect(lambda: self._show())
        self._accepter = button("Accept…", self._offer_rules, tip="One step, which Undo takes back")
        self._table = ItemTable[Dispute]("Disputes", lambda each: self._go(self._table.currentIndex().row()))
        self._table.set_columns(
            [
                Column("", lambda each: "" if each.is_open else "✓", 1),
                Column("Document", lambda each: each.document, 10),
                Column("About", lambda each: self._teller(each).subject(each)),
                Column("Votes", votes_text, 9),
            ]
        )
        self._table.horizontalHeader().setSectionsClickable(False)
        self._text = DisputedText(work.window.theme)
        self._text.clicked_at.connect(self._go_to_offset)
        self._lanes = QTextBrowser(openLinks=False)
        self._lanes.setFrameShape(QFrame.Shape.NoFrame)
        self._lanes.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._lanes.setAccessibleName("Who marked what")
        self._variants = VariantList(work.window.theme, self._take)
        tools = tool_row(
            self._shown, self._order, self._progress, None, self._hiding, self._accepter, handover.export_button(work)
        )
        middle = splitter(self._text, self._lanes, direction=Qt.Orientation.Vertical)
        middle.setSizes([400, 220])
        across = splitter(self._table, middle, boxed(column(self._variants, self._commands())))
        across.setSizes([410, 590, 300])
        across.setStretchFactor(1, 1)
        layout = column(tools, across)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._table)
        work.opened.connect(self._opened)
        work.decided.connect(self._decided)
        work.window.theme.changed.connect(self._show)

    def _commands(self) -> QGridLayout:
        shown: Sequence[tuple[str, str, Callable[[], object], str]] = (
            ("0", "Nothing here", lambda: self._settle(()), "Reject every variant"),
            ("S", "Several", self._switch_several, "Tick variants with their digits, and press Enter"),
            ("C", "Correct…", self._correct, "Another label, span or value. Words selected in the text are the span."),
            ("M", "Add…", self._add, "What everyone missed. Select its words first."),
            (
                "W",
                "Same words",
                self._settle_alike,
                "Settle every open dispute about the same words as you did the last",
            ),
            ("R", "Reopen", self._reopen, "Withdraw the decision"),
        )
        grid = QGridLayout()
        grid.setContentsMargins(8, 6, 8, 8)
        for place, (key, title, action, tip) in enumerate(shown):
            widget: QPushButton = button(f"{key}  {title}", action, tip=tip)
            widget.setAccessibleName(title)
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            grid.addWidget(widget, *divmod(place, 2))
        keys: dict[str, Callable[[], object]] = {
            **{key: action for key, _, action, _ in shown},
            **{str(number + 1): partial(self._take, number) for number in range(9)},
            **dict.fromkeys(("Return", "Enter"), self._confirm_several),
            "Esc": self._show,
            "N": partial(self._step, 1),
            "P": partial(self._step, -1),
            "U": partial(self._accept, "unanimous"),
            "A": partial(self._accept, "majority"),
            "H": self._hiding.toggle,
            "G": partial(handover.save, self._work, "key"),
            "Ctrl+S": self._work.save_as,
            "Ctrl+Z": partial(self._retrace, True),
            **dict.fromkeys(("Ctrl+Y", "Ctrl+Shift+Z"), partial(self._retrace, False)),
        }
        for key, action in keys.items():
            shortcut = QShortcut(QKeySequence(key), self, action)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            # A key that is held down must not settle what nobody has seen.
            shortcut.setAutoRepeat(key in ("N", "P"))
        return grid

    @property
    def current(self) -> Dispute | None:
        return self._queue.rows[self._place] if self._queue and self._queue.rows and self._work.curation else None

    def show_only(self, shortlist: Shortlist) -> None:
        self._shown.offer([(each.title, each) for each in dict.fromkeys([*USUAL, shortlist])], shortlist)
        self._list()

    def _opened(self) -> None:
        self._last, self._open = None, {}
        self._count(self._work.curation.team.did if self._work.curation else ())
        self.show_only(OPEN)

    def _list(self) -> None:
        curation = self._work.curation
        self._queue = Queue(curation, self._shown.value, self._order.value) if curation else None
        is_done = self._shown.value is OPEN
        self._table.empty_text = "Every dispute is settled. G exports the gold." if is_done else "There are none."
        self._table.set_items(self._queue.rows if self._queue else ())
        self._go(0)

    def _count(self, documents: Collection[str]) -> None:
        if curation := self._work.curation:
            self._open |= {name: sum(each.is_open for each in curation.sitting(name).disputes) for name in documents}
            left = sum(self._open.values())
            self._progress.setText(f"{counted(left, 'dispute')} open" if left else "Every dispute is settled")

    def _decided(self, documents: Collection[str]) -> None:
        self._count(documents)
        if self._queue:
            place, scrolled = self._queue.follow(documents, self._place), self._table.verticalScrollBar().value()
            self._table.set_items(self._queue.rows)
            self._table.verticalScrollBar().setValue(scrolled)
            self._go(place)

    def _go(self, place: int) -> None:
        self._place = place
        self._table.set_current(place if self.current else None)
        self._show()

    def _step(self, step: int) -> None:
        if self._queue and self._queue.rows:
            following = self._queue.next_open(self._place, step) if self._shown.value is OPEN else None
            self._go((self._place + step) % len(self._queue.rows) if following is None else following)

    def _go_to_offset(self, offset: int) -> None:
        if (current := self.current) and (curation := self._work.curation):
            spans = (each for each in curation.sitting(current.document).disputes if each.kind == "span")
            here = [each for each in spans if each.extent[0] <= offset < each.extent[1]]
            if here:
                self._go_to(min(here, key=lambda each: each.extent[1] - each.extent[0]))

    def _go_to(self, dispute: Dispute) -> None:
        if self._queue and dispute not in self._queue.rows:
            self._queue.rows.insert(self._place + 1, dispute)
            self._table.set_items(self._queue.rows)
        if self._queue:
            self._go(self._queue.rows.index(dispute))

    def _teller(self, dispute: Dispute) -> Teller:
        assert self._queue
        return Teller(self._queue.team, dispute.document)

    def _named(self, voters: Voters) -> str:
        if self._hiding.isChecked() or not self._queue:
            return counted(voters.bit_count(), "annotator")
        return listed(self._queue.team.named(voters), 6)

    def _show(self, several: set[Claim] | None = None) -> None:
        dispute, curation, self._several = self.current, self._work.curation, several
        if not (dispute and curation):
            self._text.show_dispute(None, None, ())
            self._lanes.clear()
            self._variants.clear()
            return
        text, teller = curation.team.text(dispute.document), self._teller(dispute)
        self._text.show_dispute(text, dispute, curation.sitting(dispute.document).disputes)
        self._lanes.setHtml(lanes(dispute, text, teller, self._named, self._work.window.theme.colours))
        self._variants.show_dispute(dispute, teller, self._named, several)

    def _take(self, number: int) -> None:
        if (dispute := self.current) and number < len(dispute.variants):
            claim = dispute.variants[number].claim
            if self._several is None:
                self._settle([claim])
            else:
                self._show(self._several ^ {claim})

    def _switch_several(self) -> None:
        if (dispute := self.current) and self._several is None:
            self._show({each.claim for each in dispute.variants if each.is_taken})
        else:
            self._confirm_several()

    def _confirm_several(self) -> None:
        if self._several:
            self._settle(self._several)

    def _settle(self, taken: Collection[Claim]) -> None:
        dispute = self.current
        if dispute is None:
            return
        if self._record(partial(Curation.settle, dispute=dispute, taken=taken, who=self._work.who)):
            self._last = dispute
            if self._queue and self._queue.next_open(self._place) is not None:
                self._step(1)

    def _record(self, make: Callable[[Curation], Sequence[Decision]]) -> bool:
        try:
            return bool(self._work.curation and self._work.record(make(self._work.curation)))
        except OffkeyError as error:
            self._work.window.tell(error)
            return False

    def _correct(self) -> None:
        if (dispute := self.current) and (curation := self._work.curation):
            base, selection = dispute.variants[0].claim, self._text.selection
            if dispute.kind == "field" and any(each.claim.ends for each in dispute.variants):
                self._work.window.say("A link takes one of the annotators' targets, or none.")
                return
            base = base._replace(spans=(selection,)) if selection and dispute.kind == "span" else base
            CorrectionForm(self, curation.team, dispute.document, base, lambda claim: self._settle([claim])).open()

    def _add(self) -> None:
        if (dispute := self.current) and (curation := self._work.curation):

            def add(claim: Claim) -> None:
                if self._record(lambda curation: curation.add(dispute.document, claim, self._work.who)):
                    self._work.window.say(f"Added {self._teller(dispute).claim(claim)} to the gold.")

            base = Claim("", (self._text.selection or dispute.variants[0].claim.anchors[0],))
            CorrectionForm(self, curation.team, dispute.document, base, add).open()

    def _settle_alike(self) -> None:
        curation, last, say = self._work.curation, self.current, self._work.window.say
        last = last if last and not last.is_open else self._last
        model = curation.sitting(last.document).find(last.about) if curation and last else None
        if not (curation and model) or model.is_open:
            say("Settle a dispute first. This then does the same wherever its words are disputed.")
        elif not (others := curation.alike(model)):
            say(f"No other open dispute is about “{curation.words(model)}”.")
        elif self._record(lambda curation: curation.settle_alike(model, others, self._work.who)):
            say(f"Settled {counted(len(others), 'more dispute')} about “{curation.words(model)}”. Undo takes it back.")
            if self.current and not self.current.is_open:
                self._step(1)

    def _reopen(self) -> None:
        if dispute := self.current:
            self._record(lambda curation: curation.reopen(dispute, self._work.who))

    def _offer_rules(self) -> None:
        menu = QMenu(self)
        for rule, title in _RULES.items():
            menu.addAction(title, partial(self._accept, rule))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(under(self._accepter))

    def _accept(self, rule: Rule) -> None:
        work, window = self._work, self._work.window
        if work.curation is None:
            return
        team, before, who = work.curation.team, work.review.decisions if work.review else None, work.who

        def done(decisions: Sequence[Decision]) -> None:
            if (
                not work.curation
                or work.curation.team is not team
                or (work.review.decisions if work.review else None) is not before
            ):
                window.say("Something was decided meanwhile, so nothing was accepted. Try again.")
            elif not decisions:
                window.say("The votes decide nothing more.")
            elif work.record(decisions):
                taken = sum(each.correction is not None for each in decisions)
                window.say(
                    f"Took {counted(taken, 'variant')}, and rejected {len(decisions) - taken:,}. Undo takes it back."
                )
                self._list()

        window.state.background.submit(
            "accept", lambda progress: Curation(team, before or {}).accept(rule, who, progress), done
        )

    def _retrace(self, backwards: bool) -> None:
        restored, curation = self._work.retrace(backwards), self._work.curation
        if not (restored and curation):
            return
        self._work.window.say(f"{'Undid' if backwards else 'Redid'} one step.")
        if len({each.document for each in restored}) > 1:
            self._list()
        elif restored[0].document in curation.team.did:
            ids = {each.subject.missed for each in restored}
            disputes = curation.sitting(restored[0].document).disputes
            if found := next((own for own in disputes if any(each.claim.id in ids for each in own.variants)), None):
                self._go_to(found)
