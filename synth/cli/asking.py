"""`learn --ask`: label the most telling row, learn again, and go on until no row is in doubt."""

from collections.abc import Callable
from typing import NamedTuple

from synth.cli.prompts import HOW_TO_ANSWER, ask_output, cells_text, say
from synth.errors import NoProgramError
from synth.language.terminals import quoted
from synth.language.types import Row
from synth.learning.doubt import Status, doubt_of
from synth.learning.examples import Dataset
from synth.learning.questions import Question, review
from synth.learning.result import Result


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
        say(f"\n{dataset.target} = {result.hypothesis.text}")
        cells = cells_text(dataset.columns, question.row)
        say(f"line {question.line} is {question.status}: {cells}")
        shown = None if question.status is Status.FAILED else question.outputs[0]
        if others := [quoted(output) for output in question.outputs if output != shown]:
            say(f"  close rivals give {', '.join(others)}")
        try:
            answers[question.line] = ask_output(dataset.target, shown, empty)
            result = learn(dataset.with_labels(answers))
        except (EOFError, KeyboardInterrupt):
            break
        except NoProgramError as error:
            say(f"{error}\nKeeping the previous program; your answers are filled in as typed.")
            break
    say("")
    return result


def _next_question(result: Result, dataset: Dataset) -> Question | None:
    records = dataset.records_except(result.survey.not_data)
    return review(result.hypothesis, doubt_of(result), records).question


def answers_to_write(dataset: Dataset, answers: dict[int, str], empty: str | None) -> Answers:
    records = dataset.records() if answers else ()
    repeats = {row: answers[line] for line, row, _ in records if line in answers}
    return Answers({line: label or empty or "" for line, label in answers.items()}, repeats)
