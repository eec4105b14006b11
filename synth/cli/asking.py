"""`learn --ask`: label the most telling row, learn again, and go on until no row is in doubt."""

from collections.abc import Callable

from synth.api import Model, Session
from synth.api.results import Question
from synth.cli.prompts import HOW_TO_ANSWER, ask_output, cells_text, say
from synth.errors import NoProgramError
from synth.wording import cell_text, name_text


def ask_and_learn(session: Session, learn: Callable[[], Model], empty: str | None) -> None:
    """The session has learned once already."""
    say(HOW_TO_ANSWER)
    while question := session.review().question:
        _show(question, session.model)
        try:
            for target, shown in question.blanks.items():
                answer = ask_output(target, shown, empty)
                session.label(question.line, answer, target)
                is_predicted = session.model.agrees(shown, answer)
                say("  as the rule predicted" if is_predicted else "  not what the rule gave")
            learn()
        except (EOFError, KeyboardInterrupt):
            break
        except NoProgramError as error:
            say(f"{error}\nKeeping the previous program; your answers are filled in as typed.")
            break
    say("")


def _show(question: Question, model: Model) -> None:
    column = f"{name_text(question.target)} is " * (len(model.targets) > 1)
    say(f"\n{model.rule}")
    say(f"line {question.line}: {cells_text(question.inputs)}")
    say(f"  {column}{question.cell.status}: {question.cell.reason}")
    if question.alternatives:
        say(f"  close rivals give {', '.join(map(cell_text, question.alternatives))}")
