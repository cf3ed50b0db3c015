import pytest
from hypothesis import given
from hypothesis import strategies as st

from envtool.catalog.versions import HuaweiVersion, huawei_version

small = st.integers(0, 30)
versions = st.builds(
    lambda major, minor, stage, number, patch, preview: HuaweiVersion(major, minor, stage, number, patch, *preview),
    small,
    small,
    st.sampled_from(["", "RC", "T"]),
    small,
    st.lists(small, max_size=2).map(tuple),
    st.just(("", 0)) | st.tuples(st.sampled_from(["alpha", "beta"]), small),
) | st.builds(HuaweiVersion, small, small)


def test_order_is_huaweis():
    texts = ["7.0.1", "8.0", "8.0.RC1", "8.0.RC2.alpha003", "8.0.RC2", "8.0.RC2.2", "8.0.RC3", "8.0.0.beta1", "8.0.0"]
    texts += ["8.1.RC1", "8.10.0", "24.1.0.1"]
    assert all(huawei_version(a) < huawei_version(b) for a, b in zip(texts, texts[1:]))


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [
        ("8.0.rc1", "8.0.RC1"),
        ("8.0rc2", "8.0.RC2"),
        (" v8.0.RC2.alpha3 ", "8.0.RC2.alpha003"),
        ("9.0.0-beta.2", "9.0.0.beta2"),
        ("8.0.T63.B020", "8.0.T63"),
        ("25.0.X", "25.0"),
        ("24.1", "24.1"),
        ("7.5.0.3.220", "7.5.0.3.220"),
    ],
)
def test_spellings(typed, spelling):
    assert str(huawei_version(typed)) == spelling


@given(versions)
def test_spelling_reads_back_in_any_case(version):
    assert huawei_version(str(version)) == huawei_version(str(version).lower()) == version


@given(versions, versions)
def test_order_is_total(a, b):
    assert [a < b, a == b, a > b].count(True) == 1


@given(versions)
def test_a_line_covers_its_releases_and_no_other(version):
    assert version.line.covers(version)
    assert not HuaweiVersion(version.major, version.minor + 1).covers(version)


@given(st.text("0123456789.rcRCxT-_ alphbet٣", max_size=14))
def test_text_is_read_or_refused_clearly(text):
    try:
        version = huawei_version(text)
    except ValueError as error:
        message = str(error)
    else:
        assert huawei_version(str(version)) == version
        return
    assert "not a Huawei version" in message
