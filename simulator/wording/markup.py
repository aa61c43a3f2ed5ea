"""Tables as CSV, Markdown, LaTeX, HTML and aligned text, with users' text kept as text."""

import csv
import html
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rich.cells import cell_len

from simulator.basics.numerals import NUMERAL

Cells = Sequence[str]

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "-": "{-}",
    "←": r"$\leftarrow$",
    "→": r"$\rightarrow$",
    "×": r"$\times$",
    "·": r"$\cdot$",
}
# pdfLaTeX stops at a character that it has no glyph for. \glyph shows its code there instead.
_LATEX_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage{iftex,longtable,array}
\ifPDFTeX\usepackage[T1]{fontenc}
\newcommand\glyph[2]{\ifcsname u8:\detokenize{#2}\endcsname#2\else[U+#1]\fi}
\else\usepackage{fontspec}\newcommand\glyph[2]{#2}\fi
\usepackage[margin=2cm%s]{geometry}
\setlength\parindent{0pt}\setlength\parskip{1ex}
\begin{document}
"""


def spreadsheet_text(cell: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    return f"'{cell}" if cell[:1] in tuple("=+-@\t\r") and not NUMERAL.fullmatch(cell) else cell


def markdown_text(text: str) -> str:
    return text if NUMERAL.fullmatch(text) else re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", text)


def latex_text(text: str) -> str:
    if NUMERAL.fullmatch(text):
        return f"${text}$"
    return "".join(
        _LATEX.get(c, c if c.isascii() else f"\\glyph{{{ord(c):04X}}}{{{c}}}") for c in text
    )


def csv_text(lines: Iterable[Cells]) -> Iterator[str]:
    remaining = iter(lines)
    while batch := list(islice(remaining, 2000)):
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="\n").writerows(batch)
        yield buffer.getvalue()


def markdown_table(headings: Cells, lines: Iterable[Cells]) -> Iterator[str]:
    yield f"| {' | '.join(map(markdown_text, headings))} |\n|{'---:|' * len(headings)}\n"
    for line in lines:
        yield f"| {' | '.join(map(markdown_text, line))} |\n"


def latex_table(headings: Cells, lines: Iterable[Cells], *, roomy: bool = False) -> Iterator[str]:
    """With `roomy`, cells are ruled and large enough to write in."""
    rule = " \\hline" if roomy else ""
    width = f"{min(1.5, 16.5 / len(headings) - 0.43):.2f}cm"
    shape = (
        "|" + f">{{\\centering\\arraybackslash}}p{{{width}}}|" * len(headings)
        if roomy
        else "r" * len(headings)
    )
    yield f"{{\\renewcommand\\arraystretch{{{1.8 if roomy else 1}}}"
    yield f"\\begin{{longtable}}{{{shape}}}\n"
    yield f"\\hline\n{' & '.join(map(latex_text, headings))} \\\\ \\hline\\endhead\n"
    for line in lines:
        yield f"{' & '.join(map(latex_text, line))} \\\\{rule}\n"
    yield "\\end{longtable}}\n"


def latex_document(title: str, body: Iterable[str], *, wide: bool = False) -> Iterator[str]:
    yield _LATEX_PREAMBLE % (",landscape" if wide else "")
    yield f"\\section*{{{latex_text(title)}}}\n"
    yield from body
    yield "\\end{document}\n"


def html_table(caption: str, headings: Cells, lines: Iterable[Cells]) -> str:
    def row(tag: str, cells: Cells) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", line) for line in lines)
    # Notebooks would otherwise typeset anything between two dollar signs.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption>{html.escape(caption)}</caption>{row('th', headings)}{body}</table>"


def aligned(lines: Sequence[Cells]) -> list[str]:
    """Return lines of right-aligned columns."""
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    return [
        "  ".join(
            " " * (width - cell_len(cell)) + cell for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    ]
