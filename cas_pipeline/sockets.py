"""Server sockets and network addresses."""

import socket
from ipaddress import ip_address

from cas_pipeline.errors import OptionRef, UserError


def create_server_socket(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UserError(
            t"Cannot listen on {host}, port {port}: {error.strerror}.",
            code="cannot-listen",
            remedy=t"Change {OptionRef('port')} or {OptionRef('host')}.",
        ) from None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
