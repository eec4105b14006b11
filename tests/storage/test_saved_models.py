"""Models saved by every version of the format still load, and give what they gave then.

`models/vN/` holds the models of version N, and `recorded.json` what each gave when it was saved.
After raising `VERSION`, add its folder with `python -m tests.storage.test_saved_models`.
That refuses to touch a folder that exists: a released version's files are never regenerated.
"""

import json
import random
from binascii import crc_hqx
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import synth
from synth.storage.models import VERSION

FOLDER = Path(__file__).parent / "models"


def text_row(draw):
    first, last = draw.choice(["Ada", "Émile", "Bo"]), draw.choice(["King", "Zola", "Okafor"])
    return f"{first} {last}", f"{last.upper()}, {first[0]}."


def date_row(draw):
    day = date.fromordinal(draw.randint(730000, 740000))
    return day.strftime(draw.choice(["%d/%m/%Y", "%b %d, %Y"])), day.strftime("%a %Y-%m-%d")


def number_row(draw):
    amount = Decimal(draw.randint(-(10**7), 10**7)) / 100
    return str(amount), f"${amount:,.2f}" if amount >= 0 else f"(${-amount:,.2f})"


def formula_row(draw):
    hours, rate = draw.randint(1, 60), draw.randint(10, 40)
    return str(hours), str(rate), str(hours * rate + Decimal("2.5"))


def rule_row(draw):
    age, plan = draw.randint(14, 23), draw.choice(["basic", "plus"])
    return str(age), plan, "yes" if age >= 18 and plan == "plus" else "no"


def list_row(draw):
    items = draw.sample(range(50), draw.randint(3, 7))
    return json.dumps(items), json.dumps(sorted(items)[1:])


def checksum_row(draw):
    frame = draw.randbytes(draw.randint(3, 6))
    return frame.hex(" "), f"0x{crc_hqx(frame, 0):04x}"


JOBS = {  # the grammar, the source of rows, and how many are labelled
    "text": ("text", text_row, 3),
    "date": ("text", date_row, 5),
    "number": ("text", number_row, 5),
    "formula": ("arithmetic", formula_row, 120),
    "rule": ("rules", rule_row, 120),
    "list": ("lists", list_row, 8),
    "checksum": ("bitvector", checksum_row, 8),
}


def facts(model):
    return {
        "program": model.program,
        "bits": model.summary["bits"],
        "certificate": json.loads(json.dumps(model.certificate.to_json())),
    }


def freeze(folder):
    """The recorded outputs come from the rows' source, not from the model."""
    folder.mkdir(parents=True)
    lines = []
    for name, (grammar, source, count) in JOBS.items():
        draw = random.Random(0)
        rows = [source(draw) for _ in range(count + 6)]
        sample = "random" if count > 100 else "typed"
        blanks = [(*row[:-1], None) for row in rows[count:]]
        model = synth.learn([*rows[:count], *blanks], grammar=grammar, sample=sample, timeout=120)
        model.save(folder / f"{name}.json")
        lines.append(f' "{name}": {json.dumps({**facts(model), "rows": rows[count:]})}')
    (folder / "recorded.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_frozen_model_gives_what_was_recorded(version, name, tmp_path):
    path = FOLDER / f"v{version}" / f"{name}.json"
    assert json.loads(path.read_bytes())["version"] == version
    recorded = json.loads(path.with_name("recorded.json").read_bytes())[name]
    rows = recorded.pop("rows")
    synth.load(path).save(tmp_path / "again.json")
    for model in (synth.load(path), synth.load(tmp_path / "again.json")):
        assert facts(model) == recorded
        assert [model(*row[:-1]) for row in rows] == [row[-1] for row in rows]


if __name__ == "__main__":
    freeze(FOLDER / f"v{VERSION}")
