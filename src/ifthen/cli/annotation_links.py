"""Whether the links that `annotate invite` prints lead to where `annotate serve` listens."""

from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from ifthen.errors import InputError


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    except ValueError:
        pass
    raise InputError(f"--url must be http:// or https:// and a host, unlike {url!r}.")


def link_address(served: str | None, default_port: int) -> str:
    """Return where a browser on this machine reaches the server."""
    parts = urlsplit(served or f"http://127.0.0.1:{default_port}")
    listening = _address(parts.hostname)
    if listening and listening.is_unspecified:
        return f"http://{'127.0.0.1' if listening.version == 4 else '[::1]'}:{parts.port}"
    return parts.geturl()


def misdirection(url: str, served: str, *, hosts: Collection[str]) -> str | None:
    """Return why links to `url` would open nothing, and the remedy. HTTPS means a proxy."""
    link, server = urlsplit(url), urlsplit(served)
    target, listening = _address(link.hostname), _address(server.hostname)
    names = {host.lower().partition(":")[0] for host in hosts}
    if not target and names.isdisjoint({"*", link.hostname}):
        return f"The server refuses that name: serve with --allow-host {link.hostname}."
    if link.scheme == "https" or not (target or link.port):
        return None
    if (port := link.port or 80) != server.port:
        return f"Unless a proxy forwards that port, serve with --port {port}."
    if listening and listening.is_loopback and not (target and target.is_loopback):
        return "Only this machine can reach the server: serve with --host 0.0.0.0."
    return None


def _address(host: str | None) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address("127.0.0.1" if host == "localhost" else host or "")
    except ValueError:
        return None
