"""`learn --ask`: label the most telling row, learn again, and go on until no row is in doubt."""

from collections.abc import Callable
from typing import NamedTuple

from synth.api.run import review_of
from synth.cli.prompts import HOW_TO_ANSWER, ask_output, cells_text, say
from synth.errors import NoProgramError
from synth.language.types import Row
from synth.learning.doubt.review import Question
from synth.learning.examples import Dataset
from synth.learning.hypothesis import agrees
from synth.learning.learned import Learned
from synth.learning.result import Result
from synth.reports.report import rule_text
from synth.wording import cell_text


class Answers(NamedTuple):
    typed: dict[int, str]  # the cell to write on each line that was asked about
    repeats: dict[Row, str]  # the output for other rows with the same inputs


def learn_by_asking(
    dataset: Dataset, learn: Callable[[Dataset], Result], answers: dict[int, str], empty: str | None
) -> Result:
    """`answers` gains the label given for each line."""
    result = learn(dataset)
    say(HOW_TO_ANSWER)
    while question := _next_question(result, dataset.with_labels(answers)):
        shown = question.verdict.output
        say(f"\n{rule_text(dataset.target, result.hypothesis)}")
        say(f"line {question.line}: {cells_text(dataset.columns, question.row)}")
        say(f"  {question.verdict.status}: {question.verdict.reason}")
        if others := [cell_text(output) for output in question.outputs if output != shown]:
            say(f"  close rivals give {', '.join(others)}")
        try:
            answers[question.line] = answer = ask_output(dataset.target, shown, empty)
            is_predicted = agrees(shown, answer, result.settings.tolerance)
            say("  as the rule predicted" if is_predicted else "  not what the rule gave")
            result = learn(dataset.with_labels(answers))
        except (EOFError, KeyboardInterrupt):
            break
        except NoProgramError as error:
            say(f"{error}\nKeeping the previous program; your answers are filled in as typed.")
            break
    say("")
    return result


def _next_question(result: Result, dataset: Dataset) -> Question | None:
    return review_of(Learned.of(result), dataset, result.survey).question


def answers_to_write(dataset: Dataset, answers: dict[int, str], empty: str | None) -> Answers:
    records = dataset.records() if answers else ()
    repeats = {row: answers[line] for line, row, _ in records if line in answers}
    return Answers({line: label or empty or "" for line, label in answers.items()}, repeats)
