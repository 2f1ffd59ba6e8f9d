"""A table of text in four forms. Whatever a cell holds stays text in each of them."""

import re
from dataclasses import dataclass, field, replace
from html import escape

SHORTEST_GAP = 8  # characters
NUMBERS = re.compile(r"[-+≈(]*\d[-+≈(),./\deE ]*")
LATEX_TEXT = {
    **{c: rf"\{c}" for c in "{}$&#_%"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "≈": r"$\approx$",
    '"': r'\texttt{"}',
    "-": "-{}",  # or two of them would make a dash
}


@dataclass(frozen=True, repr=False)
class Table:
    """Aligned text when printed, and HTML in a notebook."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    footer: str
    questions: "Table | None" = field(default=None, compare=False)
    is_blank: bool = False

    def blank(self) -> "Table":
        """The question sheet: the same table without its answers."""
        return replace(self.questions or self, is_blank=True)

    @property
    def shown_rows(self) -> list[tuple[str, ...]]:
        """A question sheet has a line to write on in each empty cell, but for the start's."""
        gaps = ["_" * max(SHORTEST_GAP, len(heading)) for heading in self.header]
        return [
            tuple(cell or gap for cell, gap in zip(row, gaps))
            if self.is_blank and row[0] != "start"
            else row
            for row in self.rows
        ]

    def __repr__(self) -> str:
        lines = (self.header, *self.shown_rows)
        widths = [max(map(len, column)) for column in zip(*lines)]
        text = "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
        return f"{text}\n{self.footer}" if self.footer else text

    def _repr_html_(self) -> str:
        def line(cells: tuple[str, ...], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        footer = "<br>".join(map(escape, self.footer.splitlines()))
        return (
            f'<table style="text-align: right">'
            f'<caption style="caption-side: bottom">{footer}</caption>'
            f"<thead>{line(self.header, 'th')}</thead>"
            f"<tbody>{''.join(line(row, 'td') for row in self.shown_rows)}</tbody></table>"
        )

    def to_markdown(self) -> str:
        """A table as GitHub and Jupyter read it, with the footer as a paragraph."""
        header, *rows = (map(in_markdown, cells) for cells in (self.header, *self.shown_rows))
        lines = (
            f"| {' | '.join(cells)} |" for cells in (header, ["--:"] * len(self.header), *rows)
        )
        return "\n".join([*lines, "", in_markdown(self.footer).replace("\n", "  \n")])

    def to_latex(self) -> str:
        """A `tabular` that needs no package."""
        table = self.header, *self.shown_rows
        header, *rows = (rf"{' & '.join(map(in_latex, cells))} \\" for cells in table)
        count = len(self.header)
        lines = map(in_latex, self.footer.splitlines())
        footer = " \\\\\n".join(rf"\multicolumn{{{count}}}{{l}}{{{line}}}" for line in lines)
        body = [header, r"\hline", *rows, r"\hline", footer]
        return "\n".join([rf"\begin{{tabular}}{{{'r' * count}}}", *body, r"\end{tabular}"])


def in_markdown(cell: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell)


def in_latex(cell: str) -> str:
    if set(cell) == {"_"}:  # room for handwriting
        return rf"\rule{{0pt}}{{2em}}\rule{{{len(cell) / 2:g}em}}{{0.4pt}}"
    if not NUMBERS.fullmatch(cell):
        return "".join(LATEX_TEXT.get(c, c) for c in cell)
    powers = re.sub(r"[eE]\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", cell)
    signs = re.sub(r"≈([-+])", r"≈{\1}", powers)  # or they would be spaced as sums
    return "$" + signs.replace("≈", r"{\approx}") + "$"
