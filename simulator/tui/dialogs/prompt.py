"""Ask for one line. A line that is refused stays, with the reason beneath it."""

from collections.abc import Callable, Mapping

from textual.app import ComposeResult
from textual.widgets import Input

from simulator.basics.errors import InputError
from simulator.tui.dialogs.dialog import Dialog, examples_table


class Prompt(Dialog[None]):
    def __init__(
        self,
        title: str,
        accept: Callable[[str], None],
        examples: Mapping[str, str] | None = None,
        value: str = "",
        *,
        selected: bool = True,
    ) -> None:
        super().__init__(title, "Enter accepts · Esc cancels")
        self._accept, self._examples = accept, examples
        self._input = Input(value, compact=True, select_on_focus=selected)

    def contents(self) -> ComposeResult:
        yield self._input
        yield self.problem
        if self._examples:
            yield examples_table(self._examples)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if not self.is_current:  # Enter was pressed twice
            return
        try:
            self._accept(event.value)
        except InputError as error:
            self.complain(error)
        else:
            self.dismiss()
