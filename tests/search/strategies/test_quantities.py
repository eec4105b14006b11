"""Money, units, calculations and schedules are found, with the rivals that ought to cast doubt."""

import random
from decimal import ROUND_HALF_UP, Decimal

import pytest
from support import pose

import synth
from synth.search.strategies.dates_and_numbers.pieces import whole_outputs

# Each kind: rows of inputs and an output, with `|` between cells. The last is left blank.
KINDS = {
    "signs": ("$1,204.50|1204.50", "17.20 CR|-17.20", "($9.00)|-9.00"),
    "sign in a column": ("1,204.50|DR|-1204.50", "17.20|CR|17.20", "9.00|DR|-9.00"),
    "currency": ("€5.10|EUR", "£7.00|GBP", "C$2.50|CAD"),
    "rates": ("12.5%|0.125", "0.304|0.304", "25 bps|0.003"),
    "units": ("14.2kg|14.20", "860 g|0.86", "3 lb|1.36"),
    "unit in a column": ("12|oz|0.340", "750|g|0.750", "3|lb|1.361"),
    "unnamed units": ("26.2|42.16", "100|160.93", "3.1|4.99"),
    "temperatures": ("72F|22.2", "15 °C|15.0", "-4°F|-20.0"),
    "to feet and inches": ("180 cm|5'11\"", "163 cm|5'4\"", "1.5 m|4'11\"", "182 cm|6'0\""),
    "to a fraction": ("10 mm|3/8 in", "33 mm|1 5/16 in", "57 mm|2 1/4 in", "19 mm|3/4 in"),
    "file sizes": ("1536|1.5 KB", "900|900 B", "5452595|5.2 MB", "3221225472|3.0 GB"),
    "significant digits": ("1234.5|1230", "0.045678|0.0457", "87.65|87.7", "9.123|9.12"),
    "line total": ("3|$5.71|10%|15.42", "11|$1.47||16.17", "9|$29.09|15%|222.54",
                   "2|$10.00|25%|15.00"),
    "blank gives blank": ("$9.30|4|2.33", "$5.00||", "$81.10|7|11.59", "$1.00|8|0.13"),
    "mean of the filled": ("71||88|79.5", "64|90|83|79.0", "|55|62|58.5", "90|||90.0"),
    "sum of a list": ("$1.50; $20.25|21.75", "$3.10|3.10", "$4; $5; $6.01|15.01", "$1; $2|3.00"),
    "a weight": ("37 mi|$4.20|$20.85", "210 mi|$11.75|$106.25", "93 mi|$0.60|$42.45",
                 "10 mi|$1.00|$5.50"),
    "a rate by key": ("$812.40|CA|58.90", "$377.15|NY|15.09", "$905.77|CA|65.67",
                      "$640.10|NY|25.60", "$100.00|CA|7.25"),
    "hours worked": ("08:15|17:00|$21.40|187.25", "22:00|06:30|$18.10|153.85",
                     "09:00|13:20|$30.15|130.65", "10:00|11:30|$10.00|15.00"),
    "an exact half": ("08:00|09:10|$21.40|24.97", "13:00|17:25|$18.10|79.94",
                      "09:00|13:20|$30.15|130.65", "10:00|10:50|$21.03|17.53"),
    "never below zero": ("2024-01-05|2024-02-16|42", "2024-03-09|2024-03-01|0",
                         "2023-11-20|2023-12-07|17", "2024-06-30|2024-05-01|0"),
    "a marked-up price": ("$81.30|$113.99", "$12.15|$17.99", "$157.40|$220.99", "$43.00|$60.99",
                          "$10.50|$14.99"),
    "weighted mean": ("71%|88%|81.2%", "94%|55%|70.6%", "62%|99%|84.2%", "50%|100%|80.0%"),
    "laps": ("4:35|21|1:36:15", "5:02|33|2:46:06", "3:48|9|0:34:12", "6:00|10|1:00:00"),
    "rest of the month": ("2024-02-10|$1450|1000.00", "2023-07-22|$980|316.13",
                          "2024-04-03|$2215|2067.33", "2024-06-16|$100|50.00"),
    "dates and times apart": ("2024-01-05|22:00|2024-01-07|06:30|32.50",
                              "2024-03-09|08:15|2024-03-09|17:00|8.75",
                              "2024-05-31|23:00|2024-06-01|01:00|2.00"),
    "each number": ("2 x 15|5.1 x 38.1", "7 x 30 x 41|17.8 x 76.2 x 104.1", "1|2.5"),
    "Roman": ("1994|MCMXCIV", "2008|MMVIII", "49|XLIX"),
    "words": ("21|Twenty-one", "340|Three hundred forty", "1005|One thousand five"),
    "a reciprocal": ("30 mpg|7.8", "47 mpg|5.0", "18 mpg|13.1", "12 mpg|19.6", "24 mpg|9.8"),
    "a byte of a colour": ("#FF8000|128", "#0a1B0c|27", "#10C830|200"),
    "binary": ("101010|42", "1111|15", "1000000|64"),
    "plus a column": ("2024-01-30|45|2024-03-15", "2023-12-01|7|2023-12-08",
                      "2024-05-05|30|2024-06-04"),
    "working days": ("2025-03-07|1|2025-03-10", "2025-04-10|7|2025-04-21",
                     "2025-05-24|2|2025-05-27"),
    "term by key": ("2024-01-30|High|2024-01-31", "2024-03-05|Low|2024-03-19",
                    "2024-06-11|High|2024-06-12", "2024-02-20|Low|2024-03-05"),
    "last working day": ("2024-03-04|2024-03-29", "2024-06-20|2024-06-28",
                         "2024-01-09|2024-01-31", "2024-08-01|2024-08-30"),
    "fiscal period": ("2023-10-04|FY24-P01", "2024-02-11|FY24-P05", "2024-12-30|FY25-P03"),
    "to UTC": ("2024-01-05T23:10:00-05:00|2024-01-06 04:10",
               "2024-07-19T08:00:00+05:30|2024-07-19 02:30",
               "2024-03-01T00:30:00+02:00|2024-02-29 22:30"),
    "age on a day": ("1980-06-30|44", "1991-07-01|32", "2001-01-15|23", "1960-12-01|63"),
}  # fmt: skip


def fitting(examples, blanks):
    """The strategy's programs that fit, as functions, the shortest first."""
    problem = pose("text", "abcde"[: len(blanks[0])], examples, unlabelled=blanks)
    found = [p for p in whole_outputs(problem) if p and not problem.misses(p)]
    return list(map(problem.semantics.compile, sorted(found, key=problem.bits)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_program_of_each_kind_is_found(kind):
    *examples, (*blank, output) = (tuple(line.split("|")) for line in KINDS[kind])
    assert output in [program(tuple(blank)) for program in fitting(examples, [tuple(blank)])[:3]]


@pytest.mark.parametrize(
    "formula",
    ["a * b + c", "(a - b) / c", "a * (b + c) - d", "a * b + c * d", "(a + b) * c / d - e"],
)
def test_calculations_are_found_and_hold_on_other_rows(formula):
    draw, rows = random.Random(formula), []
    for _ in range(12):
        numbers = {name: Decimal(draw.randint(200, 9999)) / 100 for name in "abcde"}
        output = eval(formula, numbers.copy()).quantize(Decimal("0.01"), ROUND_HALF_UP)
        rows.append((*(f"${number}" for number in numbers.values()), str(output)))
    blanks = [row[:-1] for row in rows[4:]]
    assert list(map(fitting(rows[:4], blanks)[0], blanks)) == [row[-1] for row in rows[4:]]


@pytest.mark.parametrize("cell", ["1e999", "1e-999", "9" * 60, "1/0", "0001-01-01", "9999-12-31"])
def test_extreme_cells_end_the_search_quietly(cell):
    assert (
        fitting([(cell, "3", "17.25"), ("7", cell, cell), ("0", "0", "1.5")], [(cell, cell)]) == []
    )


def learned(lines, *blanks):
    examples = [tuple(line.split("|")) for line in lines]
    return synth.learn([*examples, *((cell, None) for cell in blanks)], timeout=120, jobs=1)


def test_a_weekend_that_no_example_met_is_not_sure():
    lines = ["2024-01-02|2024-02-01", "2024-03-04|2024-04-03", "2024-05-14|2024-06-13"]
    days = ["2024-06-04", "2024-06-06"]  # thirty days on, a Thursday and a Saturday
    assert learned(lines, *days).status(days) == ["sure", "ambiguous"]


def test_a_unit_that_only_blank_rows_show_is_converted():
    model = learned(["14.2 kg|14.20", "9.1 kg|9.10"], "860 g", "3.5 kg")
    assert model.predict(["860 g"]) == ["0.86"]
    assert model.status(["860 g"]) != ["sure"]


def test_a_loosely_fitted_rate_is_not_sure_far_from_its_examples():
    model = learned(["31 USD|28.08", "12 USD|10.87", "57 USD|51.64"], "9000 USD", "12 USD")
    assert model.status(["9000 USD"]) != ["sure"]


def test_leading_zeros_are_kept_through_a_check_digit():
    model = learned(["0799273|07992738", "0012345|00123455", "0400638|04006383"], "0000018")
    assert model.predict(["0000018"]) == ["00000182"]


def test_several_numbers_in_one_output():
    lines = ["£81.30|VAT 16.26, total 97.56", "£407.15|VAT 81.43, total 488.58"]
    assert learned(lines, "£10.00").predict(["£10.00"]) == ["VAT 2.00, total 12.00"]
