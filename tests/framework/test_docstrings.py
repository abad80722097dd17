import doctest

import pytest

import framework as fw

EXPORTED = [getattr(fw, name) for name in fw.__all__]
DOCUMENTED = [each for each in (fw, *EXPORTED) if ">>>" in (each.__doc__ or "")]


@pytest.mark.parametrize("subject", DOCUMENTED, ids=lambda subject: subject.__name__)
def test_the_example_in_the_docstring_runs(subject):
    test = doctest.DocTestParser().get_doctest(subject.__doc__, {}, subject.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
