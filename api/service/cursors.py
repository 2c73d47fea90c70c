"""Opaque event ids. A gap between two seqs would tell a player how much the others have done."""

import hmac

from domain.refusals import MalformedError

_TAG, _SEQ = 10, 6  # bytes


class Cursors:
    """Deterministic encryption of a seq, or of two: its MAC is both the proof and the nonce."""

    def __init__(self, secret: str) -> None:
        self._key = secret.encode()

    def _mac(self, data: bytes, size: int) -> bytes:
        return hmac.digest(self._key, data, "sha256")[:size]

    def _masked(self, data: bytes, tag: bytes) -> bytes:
        mask = int.from_bytes(self._mac(tag, len(data)))
        return (int.from_bytes(data) ^ mask).to_bytes(len(data))

    def hide(self, *seqs: int) -> str:
        data = b"".join(seq.to_bytes(_SEQ) for seq in seqs)
        tag = self._mac(data, _TAG)
        return "e" + (tag + self._masked(data, tag)).hex()

    def reveal(self, cursor: str, count: int) -> list[int] | None:
        try:
            data = bytes.fromhex(cursor[1:])
        except ValueError:
            return None
        if len(data) != _TAG + count * _SEQ:
            return None
        plain = self._masked(data[_TAG:], data[:_TAG])
        seqs = [int.from_bytes(plain[at : at + _SEQ]) for at in range(0, len(plain), _SEQ)]
        return seqs if hmac.compare_digest(self.hide(*seqs).encode(), cursor.encode()) else None

    def find(self, cursor: str) -> int | None:
        return seqs[0] if (seqs := self.reveal(cursor, 1)) else None

    def position(self, cursor: str) -> int:
        if (seq := self.find(cursor)) is None:
            raise MalformedError.of("bad_cursor", "/after")
        return seq
