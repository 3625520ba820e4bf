"""The profiles that the tests of the page share must carry nothing from one test to the next."""

from tests.helpers import eventually

_LEAVE_TRACES = """async () => {
  localStorage.setItem("trace", "1");
  sessionStorage.setItem("trace", "1");
  document.cookie = "trace=1";
  await new Promise((resolve) => { indexedDB.open("trace").onsuccess = resolve; });
}"""
_TRACES = """async () => [
  localStorage.getItem("trace") !== null,
  sessionStorage.getItem("trace") !== null,
  document.cookie.includes("trace"),
  (await indexedDB.databases()).some(({ name }) => name === "trace"),
]"""


def test_a_profile_is_lent_again_without_its_cookies_and_storage(visit, serve, profiles):
    url = serve()
    first = visit(url=url)
    first.evaluate(_LEAVE_TRACES)
    eventually(lambda: first.evaluate(_TRACES) == [True] * 4)
    profiles.take_back()

    second = visit(url=url)
    assert second is first
    assert second.evaluate(_TRACES) == [False] * 4
