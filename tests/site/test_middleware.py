import pytest

from personindex_site.middleware import behind_tls_proxy


@pytest.mark.parametrize(("peer", "client"), [("127.0.0.1", "127.0.0.3"), ("127.0.0.9", "127.0.0.9")])
def test_only_the_proxy_may_say_where_a_request_came_from(rf, peer, client):
    request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": "127.0.0.2, 127.0.0.3"})
    behind_tls_proxy(lambda request: None)(request)
    assert (request.is_secure(), request.META["REMOTE_ADDR"]) == (True, client)
