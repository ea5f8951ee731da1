import pytest
from click.testing import CliRunner

from model.data import admit
from model.data.bank import classroom, held_out_bank, line_of, read_bank_file, read_line, reserved, training_bank
from model.data.coverage import coverage_page, variant_counts
from model.data.twins import Twins
from model.errors import InputError
from model.paths import ASSETS
from model.symbolic.arithmetic import evaluate, same_value
from model.symbolic.binding import unexplained_numbers
from model.symbolic.catalogue import catalogue
from model.symbolic.tree import Node

LINE = "shop\tKiwis go for £0.40 apiece, so what will Zoë spend on 6?\tcost.total(price=0.4, quantity=6)"


@pytest.fixture(scope="module")
def bank():
    return training_bank()


def test_every_problem_parses_with_its_numbers_in_its_text(bank):
    trees = [example.solution for example in bank + held_out_bank() if isinstance(example.solution, Node)]
    assert len(trees) > 23_000
    assert not any(map(unexplained_numbers, trees))
    assert all(node.variant for tree in trees for node in tree.walk() if node.children)


def test_no_training_problem_is_a_twin_of_a_validation_problem(bank):
    validation = Twins(reserved())
    assert [example.id for example in bank if validation.of(example)] == []


def test_the_chinese_bank_is_labelled_and_apart_from_validation():
    bank, validation = training_bank(language="zh"), Twins(reserved("zh"))
    assert len({example.problem.encoder_text for example in bank}) == len(bank) > 4000
    assert {example.problem.language for example in bank} == {"zh"}
    assert set(variant_counts(bank)) <= set(catalogue("zh"))
    assert [example.id for example in bank if validation.of(example)] == []


def test_no_problem_stands_twice(bank):
    assert len({example.problem.encoder_text for example in bank}) == len(bank)


def test_every_unknown_of_every_formula_is_covered(bank):
    assert set(variant_counts(bank)) == set(catalogue())
    assert (ASSETS.parent / "docs" / "coverage.md").read_text("utf-8") == coverage_page(bank)


def test_classroom_expressions_reach_their_answers():
    assert all(same_value(evaluate(example.solution), example.answer, 1e-3) for example in classroom())


@pytest.mark.parametrize("line", [LINE, "who\tAnn has 3 and Bo 4. Who has more?\tno_answer.not_a_number"])
def test_a_line_is_written_as_it_was_read(line):
    assert line_of(read_line("id", line)) == line


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "bank.tsv").write_bytes(f"{LINE}\r\n\r\n".encode("utf-8-sig"))
    assert read_bank_file(tmp_path / "bank.tsv") == [read_line("bank:1", LINE)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("only a text", "separated by tabs"),
        (LINE.replace("=6", "=77"), "77 is neither in the text"),
        ("zero\tShare 6 among 0.\tequal_groups.size(total=6, groups=0)", "divides by zero"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "bank.tsv").write_text(f"{LINE}\n{line}\n", "utf-8")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_bank_file(tmp_path / "bank.tsv")


def test_a_draft_is_sifted(tmp_path):
    twin = line_of(held_out_bank()[0])
    lines = [f"{LINE}\t2.4", f"{LINE}\t2.4", f"{LINE}\t24", f"{twin}\t{held_out_bank()[0].answer}", LINE]
    (tmp_path / "draft.tsv").write_text("\n".join(lines), "utf-8")
    run = CliRunner().invoke(admit.main, [str(tmp_path / "draft.tsv"), "--out", str(tmp_path / "out.tsv")])
    causes = ["repeats", "gives 2.4, not 24", "validation problem", "an answer", "1 good, 4 left out"]
    assert all(cause in said for cause, said in zip(causes, run.output.splitlines(), strict=True))
    assert (tmp_path / "out.tsv").read_text("utf-8") == f"{LINE}\n"
