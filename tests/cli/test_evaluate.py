import os
import subprocess
import sys

import pytest

FILES = {
    "mkdocs.yml": "site_name: x\nplugins:\n  - regelwerk:\n      games: [süd]\n",
    "rules/süd/index.md": "```rules\ngrenze = 3\n```\n",
    "rules/treffer.md": """
        ```table
        name: treffer
        roll: 2W6
        ```

        | 2W6 | Zone | Schaden |
        |---|---|---|
        | bis 4 | Füße | W4 |
        | 5+ | Rumpf | 2 |
        """,
}


@pytest.fixture
def root(write_book):
    return write_book(FILES)


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["-3/2"], "−1,5"),
        (["2", "+", "3"], "5"),
        (["chance(2W6 >= 7)"], "7/12"),
        (["treffer[3].zone"], "Füße"),
        *[(["grenze", "--page", page], "3") for page in ("süd", "süd/index.md", "rules/süd/index.md", "sued:start")],
    ],
)
def test_eval(run, root, arguments, output):
    result = run(root, "eval", *arguments)
    assert (result.exit_code, result.stdout) == (0, output + "\n")


@pytest.mark.parametrize(
    ("arguments", "exit_code", "said"),
    [
        (["eval", "grenze", "--page", "treffer"], 1, "--page süd"),
        (["eval", "1", "--page", "trefer"], 1, "Did you mean `treffer.md`?"),
        (["eval", "1", "--pgae", "x"], 2, "--pgae"),
        (["eval", "1 / 0"], 1, "divides by zero"),
        (["eval", "mean(W6!)"], 0, "off by at most 1e-7"),
        (["odds", "W6!"], 0, "cut off"),
    ],
)
def test_what_is_said(run, root, arguments, exit_code, said):
    result = run(root, *arguments)
    assert result.exit_code == exit_code
    assert said in result.output


def test_odds_of_a_table(run, root):
    assert run(root, "odds", "treffer").stdout.splitlines() == [
        "result       chance  exact",
        "bis 4 Füße  16,67 %    1/6  " + "█" * 8,
        "5+ Rumpf    83,33 %    5/6  " + "█" * 40,
    ]


def test_a_seed_repeats_the_roll_and_the_row_fits_it(run, root):
    outputs = [run(root, "roll", "treffer", "--seed", seed).stdout for seed in (*range(20), 0)]
    assert outputs[0] == outputs[-1]
    assert {(int(output.split()[2]) <= 4, output.split()[4]) for output in outputs} == {
        (True, "Füße"),
        (False, "Rumpf"),
    }


def test_odds_outside_a_book_in_a_pipe_without_utf8(tmp_path):
    command = [sys.executable, "-c", "from regelwerk.cli.main import main; main()", "odds", "2W2"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "COLUMNS": "80"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[2:] == [
        "     3  50,00 %    1/2   75,00 %  " + "#" * 40,
        "     4  25,00 %    1/4   25,00 %  " + "#" * 20,
        "mean 3",
    ]
    assert not list(tmp_path.iterdir())
