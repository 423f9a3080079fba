import socket

import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes as a file, and return its path."""

    def save(content, name="take.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def send():
    """Send packets to an OSC source of this test, on loopback."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:

        def send_to(source, *packets):
            assert source.port, "read from the source first, so that it has its port"
            for packet in packets:
                sender.sendto(packet, ("127.0.0.1", source.port))

        yield send_to
