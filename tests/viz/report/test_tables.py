import pytest

from adhoclab.viz.report.tables import Table, as_latex


def test_a_table_has_rules_and_true_signs():
    table = Table("Means", "A\n\\note.", ["name", "x"], [["a-b", "-1.5 ± 2e-05"]], 1)
    assert as_latex(table).splitlines() == [
        r"% Means. A \note.",
        r"\begin{tabular}{lr}",
        *(r"\toprule", r"name & x \\", r"\midrule", r"a-b & $-$1.5 $\pm$ 2e-05 \\", r"\bottomrule"),
        r"\end{tabular}",
    ]


@pytest.mark.parametrize(
    ("label", "latex"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("5% & $a_b #1", r"5\% \& \$a\_b \#1"),
        ("^^5c~", r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"),
        ("[1, 2]*", "{[}1, 2]{*}"),
        ("a\n\nb\x00", "a  b "),
        ("a---b", "a-{}-{}-b"),
        ("λ < Δ", r"$\lambda$ \textless{} $\Delta$"),
    ],
)
def test_a_label_stays_text(label, latex):
    assert as_latex(Table("", "", [label], [[label]], 1)).count(f"\n{latex} \\\\\n") == 2
