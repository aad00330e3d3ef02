"""Open-PSA's probabilities: expressions, failure laws, common causes, and several files."""

import math
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import andor
from andor import ProblemError

TIME = "<system-mission-time/>"
RATE = '<parameter name="rate"/>'


def of(tag, *arguments):
    inner = "".join(a if isinstance(a, str) else f'<float value="{a}"/>' for a in arguments)
    return f"<{tag}>{inner}</{tag}>"


def define(kind, name, body, more=""):
    return f'<define-{kind} name="{name}" {more}>{body}</define-{kind}>'


def events(names):
    return "".join(f'<basic-event name="{name}"/>' for name in names)


def model(formula, body):
    tree = define("fault-tree", "plant", define("gate", "top", formula) + body)
    return f"<opsa-mef>{tree}</opsa-mef>"


def one_event(expression, more=""):
    return model(events("a"), define("basic-event", "a", expression) + more)


def group(kind, factors, members="abcd"):
    levels = "".join(f'<factor level="{n}"><float value="{p}"/></factor>' for n, p in factors)
    body = of("members", events(members)) + of("distribution", 0.1) + of("factors", levels)
    return define("CCF-group", "pumps", body, f'model="{kind}"')


@pytest.fixture
def load(tmp_path):
    def load(*texts, **options):
        paths = [tmp_path / f"{number}.xml" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return andor.load(paths if len(paths) > 1 else paths[0], **options)

    return load


VALUES = [
    (of("sub", 1, 0.5, 0.25), 0.25),
    (of("div", of("add", 1, 2), of("mul", 2, 2), 3), 0.25),
    (of("mean", of("min", 0.1, 0.3), of("max", 0.1, 0.3), of("abs", of("neg", 0.5))), 0.3),
    (of("pow", 0.5, '<int value="3"/>'), 0.125),
    (of("div", of("mod", 7, 4), of("ceil", of("log10", 5000))), 0.75),
    (of("ite", of("and", of("lt", 1, 2), of("not", '<bool value="false"/>')), 0.1, 0.2), 0.1),
    (of("switch", of("case", of("eq", 1, 2), 0.1), of("case", of("df", 1, 2), 0.2), 0.3), 0.2),
    (of("exponential", 1e-4, TIME), 1 - math.exp(-0.876)),
    (of("GLM", 0.1, 1e-3, 3e-3, 100), 0.25 - 0.15 * math.exp(-0.4)),
    (of("Weibull", 1000, 2, 100, 600), 1 - math.exp(-0.25)),
    (of("Weibull", 1000, 2, 100, 50), 0),
    (of("periodic-test", 1e-3, 100, 30, 250), 1 - math.exp(-0.02)),
    (of("periodic-test", 1e-3, 100, 30, 230), 1 - math.exp(-0.1)),
    (of("periodic-test", 1e-3, 0, 100, 30, 250), 1 - math.exp(-0.25)),  # never mended
    (of("uniform-deviate", 0.1, 0.3), 0.2),
    (of("normal-deviate", 0.3, 0.01), 0.3),
    (of("lognormal-deviate", 0.001, 3, 0.95), 0.001),
    (of("lognormal-deviate", -8, 1), math.exp(-7.5)),
    (of("gamma-deviate", 2, 0.01), 0.02),
    (of("beta-deviate", 1, 9), 0.1),
]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        *VALUES,
        (of("sin", of("div", "<pi/>", 6)), 0.5),
        (of("exponential", 1e-20, 1), 1e-20),
        (of("histogram", 100, of("bin", 130, 0.1), of("bin", 140, 0.5)), 0.2),
        (of("ite", 1, 0.5, of("div", 1, 0)), 0.5),
    ],
)
def test_expressions(load, expression, value):
    assert andor.probability(load(one_event(expression))) == pytest.approx(value, 1e-12, 0)


def stepped(rate, in_test, repair, period, first, broken, duration, works, found, restart, time):
    """The periodic test's Markov chain, in steps of a hundredth of an hour."""
    up, down, mending = 1.0, 0.0, 0.0
    fresh = queued = 0.0  # mended during this test, and found by it
    for step in range(100 * time):
        phase = (step - 100 * first) % (100 * period) if step >= 100 * first else math.inf
        testing = phase < 100 * duration
        if not testing:
            up, fresh = up + fresh, 0
        lost = up * (broken if phase == 0 else 0)
        lost += (up - lost) * (in_test if testing else rate) / 100
        mended, relapsed = mending * repair / 100, fresh * rate / 100
        detected = found * (lost + (down if phase == 0 else 0)) if testing else 0
        up, fresh = up - lost, fresh - relapsed + mended * (1 - restart)
        down += lost - detected + relapsed + mended * restart
        mending -= mended
        queued = detected + (queued if phase else 0) if testing else 0
        if phase == 100 * duration - 1:
            mending += queued
    return 1 - fresh - (up if works or not testing else 0)


@pytest.mark.parametrize(("works", "time"), [(1, 8), (1, 95), (1, 72), (0, 72)])
def test_the_whole_periodic_test(load, works, time):
    arguments = 0.01, 0.03, 0.05, 30, 10, 0.1, 4, works, 0.8, 0.2, time
    found = andor.probability(load(one_event(of("periodic-test", *arguments))))
    assert found == pytest.approx(stepped(*arguments), rel=1e-3)


@pytest.mark.parametrize(
    ("expression", "more", "message"),
    [
        ('<extern-function name="f"/>', "", "<extern-function> cannot be evaluated"),
        (of("exponental", 1, 1), "", "did you mean 'exponential'"),
        (of("Weibull", 1, 1, 1), "", "<weibull> cannot take 3 arguments"),
        (of("exponential", -1, 1), "", "<exponential> has no value: it needs a rate"),
        (of("div", 1, 0), "", "<div> has no value"),
        (of("add", 1, 1), "", "a probability is from 0 to 1, not 2"),
        ('<float value="0,1"/>', "", "<float> has no value"),
        ('<float value="nan"/>', "", "<float> has no finite value"),
        (RATE, define("parameter", "rates", of("abs", 0)), "did you mean 'rates'"),
        (RATE, define("parameter", "rate", RATE), "the definition of 'rate' is circular"),
        (
            of("exponential", RATE, TIME),
            define("parameter", "rate", of("abs", 1), 'unit="years-1"'),
            "<exponential> mixes hours and years",
        ),
        ('<system-mission-time unit="years"/>', "", "is in 'hours', not 'years'"),
    ],
)
def test_what_has_no_value_is_refused_only_when_it_is_needed(load, expression, more, message):
    tree = load(one_event(expression, more))
    assert (andor.solve(tree).cost, andor.minimal_sets(tree).count()) == (1, 1)
    assert andor.probability(tree, probabilities={"a": 0.5}) == 0.5
    with pytest.raises(ProblemError, match=f"'a' has no probability: line 1: .*{message}"):
        andor.probability(tree)


def test_the_mission_time_is_stated_where_it_matters(load):
    age = define("parameter", "rate", of("div", TIME, 1e5))
    assert load(one_event(RATE, age)).graph["mission_time"] == 8760
    tree = load(one_event(RATE, age), mission_time=500)
    assert (tree.graph["mission_time"], andor.probability(tree)) == (500, 0.005)
    assert "mission_time" not in load(one_event(of("abs", 0.1), age), mission_time=500).graph
    for hours in -1, math.inf, "a year":
        with pytest.raises(ProblemError, match="mission_time must be"):
            load(one_event(RATE, age), mission_time=hours)


def test_parameters_have_scopes_and_may_chain_deeply(load):
    inner = define("parameter", "rate", '<parameter name="p0"/>') + define("basic-event", "b", RATE)
    body = define("component", "east", inner, 'role="private"') + define("basic-event", "a", RATE)
    body += define("parameter", "rate", of("abs", 0.5)) + define(
        "parameter", "p2000", of("abs", 0.2)
    )
    body += "".join(
        define("parameter", f"p{n}", f'<parameter name="p{n + 1}"/>') for n in range(2000)
    )
    assert andor.probability(load(model(of("and", events(["a", "east.b"])), body))) == 0.1


def test_a_model_in_several_files(load, tmp_path):
    gates = model(of("and", events("ab")), "")
    body = define("basic-event", "a", "<label> Pump\n stops</label>" + of("abs", 0.5))
    data = of("opsa-mef", of("model-data", body + define("basic-event", "b", of("abs", 0.2))))
    tree = load(data, gates)
    assert (andor.probability(tree), tree.nodes["a"]["label"]) == (0.1, "Pump stops")
    with pytest.raises(ProblemError, match=r"2\.xml: 'a' is already defined on line 1 of .*1\.xml"):
        load(gates, data, data)
    with pytest.raises(ProblemError, match=r"1\.xml: not valid XML"):
        load(gates, "<opsa-mef>")
    with pytest.raises(ProblemError, match="list of files is empty"):
        andor.load([])
    with pytest.raises(ProblemError, match=r"a\.csv: only Open-PSA"):
        andor.load(tmp_path / "a.csv", mission_time=1)


GROUPS = [  # with the probability of one event of each level, over the members' total
    ("beta-factor", [(4, 0.2)], {1: 0.8, 4: 0.2}),
    ("MGL", [(2, 0.1), (3, 0.2), (4, 0.3)], {1: 0.9, 2: 0.08 / 3, 3: 0.014 / 3, 4: 0.006}),
    ("MGL", [(2, 0.3)], {1: 0.7, 2: 0.1}),
    ("alpha-factor", [(1, 0.8), (2, 0.15), (3, 0.05)], {1: 0.64, 2: 0.08, 3: 0.04}),
    ("phi-factor", [(1, 0.7), (2, 0.2), (3, 0.06), (4, 0.04)], {1: 0.7, 2: 0.2, 3: 0.06, 4: 0.04}),
]


@pytest.mark.parametrize(("kind", "factors", "shares"), GROUPS)
def test_common_causes(load, kind, factors, shares):
    tree = load(model(of("and", events("abcd")), group(kind, factors)))
    causes = {name: tree.nodes[name]["probability"] for name in tree["b"]}
    assert len(causes) == sum(math.comb(3, level - 1) for level in shares)
    for name, probability in causes.items():
        assert re.fullmatch(r"\[(a )?b( c)?( d)?\]", name)
        assert probability == pytest.approx(0.1 * shares[len(name.split())])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (group("beta", [(4, 0.2)]), "unknown model 'beta'"),
        (group("beta-factor", [(2, 0.2), (3, 0.1)]), "takes one factor"),
        (group("MGL", [(3, 0.2)]), "one factor for each level from 2"),
        (group("MGL", [(2, 0.2), (3, 0.1)], "ab"), "up to 2 at most"),
        (group("MGL", [(2, 0.2)], "a"), "at least two members"),
        (group("MGL", [(2, 0.2)], "aba"), "'a' is already in group 'pumps'"),
        (group("MGL", [(2, 0.2)]) + define("basic-event", "a", TIME), "is also defined"),
        (group("MGL", [(n, 0.1) for n in range(2, 9)], "abcdefghijklmnopqrstuvwxyz"), "limit"),
        (group("phi-factor", [(1, 0.5), (2, 0.2)]), "add up to 0.7"),
        (group("MGL", [(2, 1.2)]), "from 0 to 1, not 1.2"),
    ],
)
def test_bad_groups(load, body, message):
    with pytest.raises(ProblemError, match=message):
        andor.probability(load(model(events("a"), body)))


def test_a_negated_house_event_leaves_a_tree_that_every_call_takes(load):
    switch = of("not", '<house-event name="spare"/>')
    formula = of("or", of("and", switch, events("a")), of("and", events("bc")))
    assert andor.solve(load(model(formula, define("house-event", "spare", "")))).cost == 1


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("scram"), reason="SCRAM is not installed")
def test_scram_reads_the_same(load, tmp_path):
    vote = f'<atleast min="3">{events("abcd")}</atleast>'
    texts = [one_event(expression) for expression, _ in VALUES]
    texts += [model(vote, group(kind, factors)) for kind, factors, _ in GROUPS]
    for time in 8, 72, 95, 8760:
        texts.append(one_event(of("periodic-test", 0.01, 0.05, 30, 10, time)))
        for works in 0, 1:
            law = of("periodic-test", 0.01, 0.03, 0.05, 30, 10, 0.1, 4, works, 0.8, 0.2, time)
            texts.append(one_event(law))
    for text in texts:
        ours = andor.probability(load(text))
        command = ["scram", "--probability", "1", "--ccf", "1", tmp_path / "0.xml"]
        report = ElementTree.fromstring(subprocess.check_output(command))
        theirs = report.find(".//sum-of-products").get("probability")
        assert ours == pytest.approx(float(theirs), rel=1e-5), text
