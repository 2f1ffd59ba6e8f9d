"""A table of text in four forms. Whatever a cell holds stays text in each of them."""

import re
from dataclasses import dataclass
from html import escape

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

    def __repr__(self) -> str:
        lines = (self.header, *self.rows)
        widths = [max(map(len, column)) for column in zip(*lines)]
        return "\n".join([*("  ".join(map(str.rjust, ln, widths)) for ln in lines), self.footer])

    def _repr_html_(self) -> str:
        def line(cells: tuple[str, ...], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        footer = "<br>".join(map(escape, self.footer.splitlines()))
        return (
            f'<table style="text-align: right">'
            f'<caption style="caption-side: bottom">{footer}</caption>'
            f"<thead>{line(self.header, 'th')}</thead>"
            f"<tbody>{''.join(line(row, 'td') for row in self.rows)}</tbody></table>"
        )

    def to_markdown(self) -> str:
        """A table as GitHub and Jupyter read it, with the footer as a paragraph."""
        header, *rows = (map(in_markdown, cells) for cells in (self.header, *self.rows))
        lines = (
            f"| {' | '.join(cells)} |" for cells in (header, ["--:"] * len(self.header), *rows)
        )
        return "\n".join([*lines, "", in_markdown(self.footer)])

    def to_latex(self) -> str:
        """A `tabular` that needs no package."""
        header, *rows = (rf"{' & '.join(map(in_latex, c))} \\" for c in (self.header, *self.rows))
        count = len(self.header)
        lines = map(in_latex, self.footer.splitlines())
        footer = " \\\\\n".join(rf"\multicolumn{{{count}}}{{l}}{{{line}}}" for line in lines)
        body = [header, r"\hline", *rows, r"\hline", footer]
        return "\n".join([rf"\begin{{tabular}}{{{'r' * count}}}", *body, r"\end{tabular}"])


def in_markdown(cell: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cell)


def in_latex(cell: str) -> str:
    if not NUMBERS.fullmatch(cell):
        return "".join(LATEX_TEXT.get(c, c) for c in cell)
    powers = re.sub(r"[eE]\+?(-?)0*(\d+)", r"\\times 10^{\1\2}", cell)
    signs = re.sub(r"≈([-+])", r"≈{\1}", powers)  # or they would be spaced as sums
    return "$" + signs.replace("≈", r"{\approx}") + "$"
