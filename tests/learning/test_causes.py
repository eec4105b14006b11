import math
import random
from datetime import date, timedelta

import pytest

import synth
from synth.learning.diagnosis.causes import groupings, sampling, scan
from synth.learning.diagnosis.causes.scan import Case, shared_cause

COLUMNS = ("amount", "items", "region", "source", "sku", "day")


def table(rng, rows=600):
    def row():
        return (
            f"{rng.uniform(0, 1000):.2f}",
            str(rng.randrange(1, 60)),
            f"r{rng.randrange(25)}",
            f"10.{rng.randrange(2)}.{rng.randrange(256)}.{rng.randrange(256)}",
            "".join(rng.choices("ABCDE", k=2)) + f"-{rng.randrange(1000, 10000)}",
            f"{date(2024, 1, 1) + timedelta(rng.randrange(366)):%d/%m/%Y}",
        )

    return [Case(line, row(), str(line)) for line in range(2, rows + 2)]


def cause_of(cases, is_miss, columns=COLUMNS):
    missed = [is_miss(case) for case in cases]
    misses = [case for case, flag in zip(cases, missed, strict=True) if flag]
    fits = [case for case, flag in zip(cases, missed, strict=True) if not flag]
    return shared_cause(columns, misses, fits)


def day(case):
    return date(*map(int, case.row[5].split("/")[::-1]))


@pytest.mark.parametrize(
    ("is_cause", "kind", "where"),
    [
        (lambda c: 300 <= c.line < 312, "lines", "the line is from 300 to 311"),
        (lambda c: c.line % 7 == 3, "remainder", "the line % 7 is 3"),
        (lambda c: 20 <= int(c.row[1]) <= 22, "band", "items is from 20 to 22"),
        (lambda c: float(c.row[0]) > 970, "band", "amount ≥ 97"),
        (lambda c: c.row[2] == "r7", "value", 'region is "r7"'),
        (
            lambda c: c.row[3][3] == "1" and int(c.row[3].split(".")[2]) // 16 == 3,
            "subnet",
            "source is in 10.1.48.0/20",
        ),
        (lambda c: c.row[4].startswith("BD"), "prefix", 'sku starts with "BD"'),
        (lambda c: date(2024, 3, 25) <= day(c) <= date(2024, 4, 8), "period", "day is from 2"),
        (lambda c: day(c).weekday() > 4, "period", "day is at a weekend"),
        (lambda c: c.row[4][0] == "C" and int(c.row[1]) > 40, "prefix", '"C" and items ≥ 4'),
    ],
)
def test_a_cause_is_named_among_wrong_labels(is_cause, kind, where):
    rng = random.Random(1)
    cause = cause_of(table(rng), lambda case: is_cause(case) or rng.random() < 0.01)
    assert where in cause.where
    assert cause.kind == kind


@pytest.mark.parametrize("noise", [0.03, 0.3])
def test_random_noise_seldom_raises_an_alarm(noise, monkeypatch):
    """A lax level, so that fifty runs would show a missing correction for the many regions."""
    monkeypatch.setattr(scan, "FALSE_ALARMS", 0.2)
    rng = random.Random(2)
    cases = table(rng, 150)
    alarms = [cause_of(cases, lambda _: rng.random() < noise) for _ in range(50)]
    assert sum(alarm is not None for alarm in alarms) <= 5


def test_a_rare_class_is_no_cause_though_redrawn_labels_hit_it_more():
    rng = random.Random(3)
    cases = [c._replace(output=str(int(c.row[1]) > 53)) for c in table(rng, 2000)]
    assert not cause_of(cases, lambda c: rng.random() < 0.3 and rng.choice(cases)[2] != c.output)


@pytest.mark.parametrize(("rows", "misses", "inside"), [(40, 6, 5), (60, 20, 10), (50, 8, 30)])
def test_the_surprise_is_no_more_than_that_of_fishers_exact_test(rows, misses, inside):
    for count in range(math.ceil(misses * inside / rows), min(misses, inside) + 1):
        ways = (
            math.comb(misses, k) * math.comb(rows - misses, inside - k)
            for k in range(count, inside + 1)
        )
        exact = -math.log(sum(ways) / math.comb(rows, inside))
        tally = scan._Tally(inside, count, misses * inside / rows)
        assert exact / 2 - 2 < scan._surprise(tally, misses) <= exact + 1e-9


def test_odd_cells_belong_to_no_region():
    odd = ["", "NA", "1e999", "9" * 5000, "31/02/2024", "999.1.1.1", "٣.٣.٣.٣", "0001-01-01"]
    cases = table(random.Random(4), 200)
    cases += [Case(300 + n, (cell,) * len(COLUMNS), None) for n, cell in enumerate(odd)]
    assert cause_of(cases, lambda c: c.row[2] == "r7" or c.line > 299).column == "region"
    assert [g.kind for g in groupings.column_groupings("flag", ["0", "1"])] == ["value"]


def test_a_short_run_is_found_in_a_table_too_long_to_keep(monkeypatch):
    monkeypatch.setattr("synth.learning.examples.KEPT_LABELLED", 100)
    monkeypatch.setattr("synth.learning.certification.stages.STAGE_ROWS", (10, 20, 40, 80))
    monkeypatch.setattr(sampling, "MISSES_EXAMINED", 15)
    words = [f"w{n}" for n in random.Random(5).sample(range(10**6), 3000)]
    rows = [{"a": w, "y": "lost" if 1000 <= n < 1020 else f"{w}!"} for n, w in enumerate(words)]
    with pytest.warns(UserWarning, match="share a cause"):
        summary = synth.learn(rows, grammar="text").summary
    cause = summary["shared_cause"]
    assert (summary["misses"], cause["kind"], cause["misses"]) == (20, "lines", 15)
