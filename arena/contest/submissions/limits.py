"""What a contest allows each entrant."""

from dataclasses import dataclass

KEPT_SOURCES = 10
"""An entrant's latest so many sources are kept, beside those that play, wait, or could return."""


@dataclass(frozen=True)
class UploadLimits:
    upload_mb: int = 16
    uploads_per_hour: int = 20

    @property
    def upload_bytes(self) -> int:
        return self.upload_mb * 2**20

    @property
    def too_large(self) -> str:
        return f"is larger than the contest's limit of {self.upload_mb} MB; leave out build output"
