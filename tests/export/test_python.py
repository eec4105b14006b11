import ast
import random
import sys

import pytest
from export_cases import AWKWARD_ROWS, COLUMNS, hypotheses_using_each_operator

import synth
from synth.export.comments import Output
from synth.export.python import python_module
from synth.language.library import built_in_grammars


def exported(code):
    namespace = {"__name__": "exported"}
    exec(code, namespace)
    return namespace["predict"]


@pytest.mark.parametrize("grammar", built_in_grammars())
def test_python_agrees_with_the_model_on_random_programs(grammar):
    answered = 0
    for hypothesis in hypotheses_using_each_operator(grammar, random.Random(1), each=1):
        predict = exported(python_module([Output(hypothesis, "out", "none")]))
        for row in AWKWARD_ROWS:
            expected = hypothesis.predict(row)
            assert predict(dict(zip(COLUMNS, row, strict=True))) == (expected or ""), (
                hypothesis.text
            )
            answered += expected is not None
    assert answered


def test_python_imports_only_the_standard_library():
    code = synth.learn([("Ada Lovelace", "A. Lovelace"), ("Alan Turing", "A. Turing")]).export()
    imports = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert modules <= sys.stdlib_module_names
    assert exported(code)({"x": "Grace Hopper"}) == "G. Hopper"


def test_quotes_in_literals_and_names_stay_text():
    name, suffix = 'a"\n""" \'); x', "'\"\\"
    model = synth.learn([{name: w, "out\nraise": w + suffix} for w in ("pear", "fig", "quince")])
    assert exported(model.export())({name: "plum"}) == "plum" + suffix


def test_a_users_operator_is_refused_by_name(tmp_path):
    grammar = tmp_path / "g.lark"
    grammar.write_text('?start: "twice" "(" INT_COLUMN ")" -> twice\nINT_COLUMN: /\\w+/\n')
    model = synth.learn([(1, 2), (4, 8)], grammar=grammar, operators={"twice": lambda x: 2 * x})
    with pytest.raises(synth.InputError, match="twice"):
        model.export()
