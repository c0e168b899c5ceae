"""The command line."""

import json
import os
import signal
import subprocess
import sys

import pytest
from conftest import COMMAND, VECTORS, cases, command

import pairwright as pw

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def record(P, Q):
    return json.dumps({"P": P.coordinates(), "Q": Q.coordinates()}) + "\n"


def values(output):
    return [[int(c) for c in json.loads(line)] for line in output.splitlines()]


@pytest.mark.parametrize("name", ["bls12-381", "toy-k5", "genus2-toy", "char3-toy"])
def test_a_known_answer_file_works_as_it_is(name):
    done = command("pair", name, VECTORS / f"{name}.json", "--pairing", "tate", "--json")
    assert done.returncode == 0, done.stderr
    assert [json.loads(line) for line in done.stdout.splitlines()] == [case["tate"] for case in cases(name)]


def test_generators_and_twist_coordinates(bls):
    P, Q = bls.g1.generator(), bls.g2.generator()
    expected = [bls.gt.generator().coefficients()]
    assert values(command("--json", "pair", "BLS12_381").stdout) == expected
    on_twist = json.dumps({"P": P.coordinates(), "Q": Q.twist_coordinates()})
    assert values(command("pair", "bls12-381", "-", "--json", stdin=on_twist).stdout) == expected


def test_q_may_be_in_g1_only_with_a_distortion_map(bls):
    curve = pw.Curve("galbraith-lin-e1")
    P, E = curve.g1.random(), curve.g1.random()
    done = command("pair", curve.name, "-", "--json", stdin=record(P, E))
    assert values(done.stdout) == [curve.pair(P, E).coefficients()]
    done = command("pair", "bls12-381", "-", stdin=record(bls.g1.random(), bls.g1.random()))
    assert done.returncode == 2 and "line 1: Q" in done.stderr


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("bad", ['{"P": [1, 1], "Q": null}\n', '{"P": [1, 1, 1], "Q": null}\n'])
def test_output_before_a_bad_record_is_intact(toy, tmp_path, threads, bad):
    P, Q = toy.g1.generator(), toy.g2.generator()
    lines = [record(n * P, Q) for n in range(1000)]
    path = tmp_path / "points.jsonl"
    path.write_text("".join([*lines[:700], bad, *lines[700:]]))
    done = command("pair", "toy-k12", path, "--json", "--threads", threads)
    assert values(done.stdout) == [(toy.gt.generator() ** n).coefficients() for n in range(700)]
    assert done.returncode == 2 and f"{path}: line 701: P" in done.stderr


def test_each_record_of_a_pipe_is_answered_at_once(toy):
    words = [*COMMAND, "pair", "toy-k12", "-", "--json"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for _ in range(3):
            P, Q = toy.g1.random(), toy.g2.random()
            print(record(P, Q), end="", file=process.stdin, flush=True)
            assert values(process.stdout.readline()) == [toy.pair(P, Q).coefficients()]
    assert process.returncode == 0


@pytest.mark.parametrize(("name", "status"), [("pair", 0), ("check", 1)])
def test_a_closed_pipe_ends_quietly(toy, name, status):
    reader, writer = os.pipe()
    os.close(reader)
    points = record(toy.g1.random(), toy.g2.random())
    words = [*COMMAND, name, "toy-k12", "-"]
    done = subprocess.run(words, input=points, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, "")


def test_check(toy):
    P, Q = toy.g1.random(), toy.g2.random()
    points = record(P, Q) * 600
    done = command("check", "toy-k12", "-", "--json", stdin=points + record(-600 * P, Q))
    assert (done.returncode, json.loads(done.stdout)) == (0, {"is_one": True, "pairs": 601})
    done = command("check", "toy-k12", "-", stdin=points)
    assert done.returncode == 1 and "not 1" in done.stdout
    assert command("check", "toy-k12", "-", stdin="").returncode == 2


def test_inspect(bls):
    report = json.loads(command("inspect", "bls12-381", "--json").stdout)
    assert (int(report["r"]), report["k"]) == (bls.r, 12)
    assert report["security"]["bits"] == bls.security().bits
    assert report["pairing"]["cost"]["mul"] == bls.pairing().cost().mul
    labels = [line.split("  ")[0] for line in command("inspect", "bls12-381").stdout.splitlines()]
    assert all(labels.count(label) == 1 for label in ["tower", "twist", "loop", "security"])
    assert command("inspect", "bls12-381", "--export", "gp").stdout == bls.export("gp")


def test_curves():
    entries = {entry["name"]: entry for entry in json.loads(command("curves", "--json").stdout)}
    assert list(entries) == pw.catalogue()
    assert entries["bls12-381"]["q_bits"] == 381 and entries["char3-97"]["broken"]
    assert "Ethereum" in entries["bn254"]["note"]


def test_generate(tmp_path):
    path, request = tmp_path / "new.toml", ["cocks-pinch", "--r-bits", 64, "-k", 5, "-D", 7, "--seed", 3]
    done = command("generate", *request, "-o", path, "--name", "new", "--json")
    curve = pw.Curve.load(path)
    assert curve.name == "new" and curve == pw.Curve.generate("cocks-pinch", 64, 3, k=5, D=7)
    assert (json.loads(done.stdout)["toml"], done.stderr) == (path.read_text(), "")
    assert values(command("pair", path, "--json").stdout) == [curve.gt.generator().coefficients()]
    done = command("generate", *request, "-o", tmp_path / "missing" / "new.toml")
    assert done.returncode == 2 and pw.Curve.parse(done.stdout) == curve


@posix
def test_generate_shows_progress_on_a_terminal_and_stops_on_ctrl_c(tmp_path):
    screen, terminal = os.openpty()
    words = [*COMMAND, "generate", "mnt6", "--r-bits", "2000", "--time-limit", "60", "-o", "new.toml"]

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(words, stderr=terminal, cwd=tmp_path, preexec_fn=heed_ctrl_c) as process:
        os.close(terminal)
        assert b"steps" in os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == -signal.SIGINT and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("pair bls12-318", "bls12-381"),
        ("pair missing.toml", "missing.toml"),
        ("pair toy-k2 missing.json", "missing.json"),
        ("pair toy-k2 --pairing tait", "tate"),
        ("pair galbraith-lin-e1 --pairing ate", "degenerate"),
        ("pair toy-k2 --threads 0", "threads"),
        ("inspect toy-k2 --export gp --pairing weil", "cannot be used"),
        ("generate bn", "r_bits"),
        ("generate custom --r-bits 64", "--p"),
        ("generate mnt6 --r-bits 2000 --time-limit 0.05", "time limit"),
        ("", "Usage"),
    ],
)
def test_errors_have_status_2(arguments, cause):
    done = command(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_completions(shell):
    assert "two-adicity" in command("completions", shell).stdout
