"""Where the server listens, and the address by which a browser reaches it."""

import errno
import ipaddress
import socket
from contextlib import suppress
from itertools import chain

import psutil

from gridarium.core.errors import SettingError, quote
from gridarium.core.parsing.numbers import parse_count

_Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8765
_ANY_FREE_PORT = 0
_HIGHEST_PORT = 65535


def listen(host: str | None, port: int | None) -> socket.socket:
    """A listening socket: by default on loopback, at the usual port or else at any free one."""
    if host is None:
        host = _LOOPBACK
    if port is None:
        with suppress(SettingError):
            return _bind(host, _USUAL_PORT)
    return _bind(host, port)


def url_of(listener: socket.socket, token: str | None) -> str:
    """The link that opens the playground, with the token in it if there is one."""
    host, port, *_ = listener.getsockname()
    url = f"http://{_name_in_a_url(host)}:{port}/"
    return f"{url}?token={token}" if token else url


def _bind(host: str, port: int | None) -> socket.socket:
    address = _parse_host(host)
    number = parse_count("port", port or _ANY_FREE_PORT, 0, _HIGHEST_PORT)
    try:
        return socket.create_server((str(address), number), family=_family_of(address))
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise SettingError(f"host {quote(host)}: this computer has no such address") from None
        reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise SettingError(f"port {port}: {reason}; leave the port out to get a free one") from None


def _parse_host(host: str) -> _Address:
    try:
        return ipaddress.ip_address(_LOOPBACK if host == "localhost" else host)
    except ValueError:
        raise SettingError(
            f"host {quote(host)}: must be an address of this computer, or 0.0.0.0 for all of them"
        ) from None


def _family_of(address: _Address) -> socket.AddressFamily:
    return socket.AF_INET if address.version == 4 else socket.AF_INET6


def _name_in_a_url(host: str) -> str:
    address = ipaddress.ip_address(host)
    if address.is_unspecified:  # 0.0.0.0 stands for all our addresses, and a link must pick one.
        own_host = _host_on_the_local_network(_family_of(address))
        return _name_in_a_url(own_host) if own_host else "localhost"
    return f"[{host}]" if address.version == 6 else host


def _host_on_the_local_network(family: socket.AddressFamily) -> str | None:
    """The first of this computer's addresses that another computer could reach, if it has any."""
    for adapter in chain.from_iterable(psutil.net_if_addrs().values()):
        if adapter.family != family:
            continue
        address = ipaddress.ip_address(adapter.address)
        if not (address.is_loopback or address.is_link_local):
            return adapter.address
    return None
