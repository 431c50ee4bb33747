"""The models that Alchemy, Tuffy and pracmln publish, and their reference results."""

import shlex

import pytest

import mln

# Folder, then the flags of `genelogic mln infer`, or of `learn` where there is -t.
RUNS = """
alchemy-alarm       -i alarm.mln -e alarm-test.db -q CATECHOL,CVP --marginal
alchemy-basics      -i binomial.mln -e empty.db -q Heads --marginal
alchemy-basics      -i uniform.mln -e empty.db -q Heads --marginal
alchemy-basics      -i multinomial.mln -e empty.db -q Outcome
alchemy-basics      -i multinomial-biased.mln -t biased-die.db -ne Outcome
alchemy-basics      -i reference/multinomial-biased.gen.mln -e biased-die.db -q Outcome(21,x)
alchemy-cfg         -i cfg.mln -t s1-train.db,s2-train.db -ne NP,VP,N,V,Det,Adj --multiple-databases
alchemy-cfg         -i reference/cfg.disc.mln -e s1-test.db -q NP,VP,N,V,Det,Adj
alchemy-friends3    -i model.mln -e evidence.db -q Smokes,Cancer,Friends
alchemy-smoking     -i smoking.mln -t smoking-train.db
alchemy-smoking     -i reference/smoking.gen.mln -e smoking-test.db -q Smokes,Cancer
alchemy-smoking     -i reference/smoking.disc.mln -e smoking-test.db -q Smokes,Cancer
alchemy-syntax      -i asthma1.mln -q Asthma
alchemy-syntax      -i isaproperty.mln -q Isa
alchemy-syntax      -i protein.mln -q function
alchemy-syntax      -i smoker.mln -q Smokes
alchemy-syntax      -i webkb.mln -q PageClass
alchemy-traffic     -i traffic.mln -t traffic-train.db -ne State
alchemy-traffic     -i reference/traffic.gen.mln -e traffic-test.db -q State
alchemy-voting      -i voting.mln -t voting-train.db -ne Democrat
alchemy-voting      -i reference/voting.gen.mln -e voting-test.db -q Democrat
alchemy-voting      -i reference/voting.disc.mln -e voting-test.db -q Democrat
cora-er             -i er-fields.mln -e S2-evidence.db -q SameBib,SameAuthor,SameTitle,SameVenue
cora-er             -i er-fields-tuffy.mln -e S1-evidence.db -q SameBib --dialect tuffy
cora-er             -i rules-as-published.mln -e S1-evidence.db -q SameAuthor,SameTitle -cw SameBib
pracmln-alarm       -i alarm-kreator.mln -e query1.db -q alarm --marginal
pracmln-alarm       -i alarm-noisyor.mln -e query2.db -q alarm --marginal
pracmln-hmm         -i alternative.mln -e obs_test.db -q state -cw seq
pracmln-object-recognition -i learnt.cll.scenes-new-object-detection.mln -e test.db -q object
pracmln-object-recognition -i object-detection.mln -t scenes-new.db -ne object --iterations 5
pracmln-smokers     -i smoking.mln -t smoking-train.db
pracmln-smokers     -i learnt.bpll.smoking-train-smoking.mln -e smoking-test.db -q Cancer
pracmln-smokers     -i reference/smoking.bpll.mln -e smoking-test.db -q Cancer
pracmln-smokers     -i wts.pybpll.smoking-train-smoking.mln -e smoking-test-smaller.db -q Cancer
pracmln-tweety      -i tweety-conj.mln -e query1.db -q flies --marginal
pracmln-tweety      -i tweety-kreator.mln -e query2.db -q flies --marginal
pracmln-tweety      -i tweety-noisyor.mln -e query1.db -q flies --marginal
smokers-synthetic   -i smokers.mln -e n100.db -q Smokes,Cancer
smokers-synthetic   -i smokers-tuffy.mln -e n30.db -q Smokes,Cancer --dialect tuffy
tuffy-class         -i prog.mln -e evidence.db.gz -f query.db
tuffy-class         -i prog-alchemy.mln -e evidence.db.gz -f query.db --dialect alchemy
tuffy-cse           -i prog.mln -e evidence.db -f query.db
tuffy-cse           -i prog-alchemy.mln -e evidence.db -f query.db --dialect alchemy
tuffy-rc1000        -i prog-soft.mln -e evidence.db -f query.db
tuffy-rc1000        -i prog-soft-alchemy.mln -e evidence.db -f query.db --dialect alchemy
tuffy-smoke         -i prog.mln -e evidence.db -f query.db
tuffy-univ          -i univ_prog.mln -e univ_evidence.db -f univ_query.db
uw-cse              -i uw.mln -t language-evidence.db,language-truth.db -ne advisedBy
uw-cse              -i reference/language.gen.mln -e language-evidence.db -q advisedBy --marginal
uw-cse              -i reference/ai.gen.mln -e theory-evidence.db -q advisedBy --marginal
""".strip().splitlines()

WITHOUT_DATA_OR_WEIGHTS = {
    "alchemy-syntax/er.mln": 3,
    "alchemy-webkb/hypertext-class.mln": 2,
    "alchemy-webkb/text-class.mln": 1,
    "tuffy-ie/prog.mln": 1024,
}

FAULTY = {
    "alchemy-syntax -i seg.mln -q InField": "Infield is not declared; did you mean InField",
    "alchemy-syntax -i univ.mln -q advisedBy": "publication is not declared",
    "pracmln-hmm -i hmm.mln -q State": "Seq is not declared",
    "tuffy-rc1000 -i prog.mln -e evidence.db -f query.db": "prog.mln:10: the hard formula sameCat",
}


@pytest.fixture
def models(data_folder):
    return data_folder / "mln"


@pytest.fixture
def run(genelogic, models, monkeypatch):
    def in_folder(line):
        folder, *flags = shlex.split(line)
        monkeypatch.chdir(models / folder)
        action = "learn" if "-t" in flags else "infer"
        return genelogic("mln", action, "--dialect", dialect_of(folder), *flags)

    return in_folder


def dialect_of(folder):
    return next((name for name in ("tuffy", "pracmln") if folder.startswith(name)), "alchemy")


def test_no_published_model_is_left_out(models):
    named = {"{}/{}".format(*line.split()[0:3:2]) for line in (*RUNS, *FAULTY)}
    found = {path.relative_to(models).as_posix() for path in models.rglob("*.mln")}
    assert {n for n in found if not n.startswith("lomrf")} == named | set(WITHOUT_DATA_OR_WEIGHTS)


@pytest.mark.parametrize("line", RUNS, ids=lambda line: "/".join(line.split()[0:3:2]))
def test_runs(run, line):
    status, _, report = run(line)
    assert status == 0, report
    assert "warning" not in report
    assert not report.startswith(("0 unknown", "learned 0"))


@pytest.mark.parametrize(("name", "rules"), WITHOUT_DATA_OR_WEIGHTS.items())
def test_parses(models, name, rules):
    assert len(mln.read_model(models / name, dialect_of(name)).rules) == rules


@pytest.mark.parametrize(("line", "fault"), FAULTY.items())
def test_is_refused_for_its_own_fault(run, line, fault):
    status, _, report = run(line)
    assert status == 2
    assert fault in report


@pytest.mark.parametrize(("method", "error"), [("exact", 1e-6), ("mcsat", 0.02), ("gibbs", 0.02)])
@pytest.mark.parametrize(
    ("line", "reference"),
    [
        ("alchemy-friends3 -i model.mln -e evidence.db -q Smokes,Cancer,Friends", "model"),
        (
            "alchemy-smoking -i reference/smoking.disc.mln -e smoking-test.db -q Smokes,Cancer",
            "smoking",
        ),
        ("smokers-synthetic -i smokers.mln -e n8.db -q Smokes,Cancer", "n8"),
    ],
)
def test_marginals_match_the_exact_results(run, models, line, reference, method, error):
    def chances(text):
        return {atom: float(p) for atom, p in map(str.split, text.splitlines())}

    exact = (models / line.split()[0] / "reference" / f"{reference}.exact.result").read_text()
    found = run(f"{line} --marginal --method {method}")[1]
    assert chances(found) == pytest.approx(chances(exact), abs=error)


@pytest.mark.parametrize("method", ["auto", "maxwalksat"])
@pytest.mark.parametrize(("data", "optimum"), [("n1000.db", 611.7), ("n5000.db.gz", 3444.6)])
def test_search_is_within_a_thousandth_of_the_optimum(run, models, tmp_path, method, data, optimum):
    from full_cost import full_cost

    flags = f"-i smokers.mln -e {data} -q Smokes,Cancer --method {method} -r {tmp_path / 'result'}"
    assert run(f"smokers-synthetic {flags}")[0] == 0
    folder = models / "smokers-synthetic"
    cost = full_cost(mln.read_model(folder / "smokers.mln"), [folder / data], tmp_path / "result")
    assert optimum - 1e-6 <= cost <= optimum * 1.001


@pytest.mark.parametrize(
    ("line", "reference"),
    [
        ("alchemy-voting -i reference/voting.disc.mln -e voting-test.db -q Democrat", "voting"),
        ("alchemy-traffic -i reference/traffic.gen.mln -e traffic-test.db -q State", "traffic"),
    ],
)
def test_the_most_probable_world_is_alchemy_s(run, models, line, reference):
    result = (models / line.split()[0] / "reference" / f"{reference}.map.result").read_text()
    true = [atom for atom, value in map(str.split, result.splitlines()) if value == "1"]
    assert sorted(run(line)[1].split()) == sorted(true)
