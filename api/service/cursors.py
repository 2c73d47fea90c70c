"""Opaque event ids. A gap between two seqs would tell a player how much the others have done."""

import hmac

from domain.refusals import MalformedError

_TAG, _SEQ = 10, 6  # bytes


class Cursors:
    """Deterministic encryption of a seq: its MAC is both the proof and the nonce."""

    def __init__(self, secret: str) -> None:
        self._key = secret.encode()

    def _mac(self, data: bytes, size: int) -> bytes:
        return hmac.digest(self._key, data, "sha256")[:size]

    def hide(self, seq: int) -> str:
        tag = self._mac(seq.to_bytes(_SEQ), _TAG)
        masked = seq ^ int.from_bytes(self._mac(tag, _SEQ))
        return "e" + (tag + masked.to_bytes(_SEQ)).hex()

    def find(self, cursor: str) -> int | None:
        try:
            data = bytes.fromhex(cursor[1:])
        except ValueError:
            return None
        seq = int.from_bytes(data[_TAG : _TAG + _SEQ]) ^ int.from_bytes(
            self._mac(data[:_TAG], _SEQ)
        )
        return seq if hmac.compare_digest(self.hide(seq).encode(), cursor.encode()) else None

    def position(self, cursor: str) -> int:
        if (seq := self.find(cursor)) is None:
            raise MalformedError.of("bad_cursor", "/after")
        return seq
