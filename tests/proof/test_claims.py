import pytest

from tests.proof.cases import claims_of, read_cases


@pytest.mark.parametrize(("pack", "sql", "result", "name", "options"), list(read_cases()))
def test_case(pack, sql, result, name, options, request):
    how = {option: value for option, value in options.items() if option != "says"}
    claims = claims_of(sql, request.getfixturevalue(pack), **how)

    assert list(claims) == ["keys", "labels", "entities", "joins", "fan_out"]
    if name:
        assert claims[name].result == result, claims[name].detail
        assert options.get("says", "") in claims[name].detail
    if result != "disproved":
        others = [claim for claim in claims.values() if claim.name != name]
        assert [claim.detail for claim in others if claim.result != "proved"] == []
