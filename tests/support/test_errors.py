import pickle

from andor.support.errors import LimitError, ProblemError


def test_advice_is_said_and_kept_apart_even_between_processes():
    error = pickle.loads(pickle.dumps(ProblemError("no weights", advice=("weight", "km"))))
    assert str(error) == "no weights; pass weight='km'"
    assert (error.cause, error.advice) == ("no weights", ("weight", "km"))


def test_an_error_without_advice():
    error = pickle.loads(pickle.dumps(LimitError("too large", "max_memory")))
    assert str(error) == error.cause == "too large"
    assert (error.advice, error.reason) == (None, "max_memory")
