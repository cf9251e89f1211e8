"""Who may open the stored workspace when it is served to a team."""

from typing import Literal

from costlib.documents import Document


class Members(Document):
    """Each entry is an email address, or a whole domain written `example.com` or `@example.com`."""

    editors: tuple[str, ...] = ()
    viewers: tuple[str, ...] = ()

    def role(self, email: str) -> Literal["editor", "viewer"] | None:
        """An address that is listed by name is not raised by its domain's entry."""
        person, _, domain = email.strip().lower().rpartition("@")
        if not (person and domain and email.isascii()):
            return None
        editors, viewers = (
            {entry.strip().lower().removeprefix("@") for entry in e} for e in (self.editors, self.viewers)
        )
        for name in (f"{person}@{domain}", domain):
            if name in editors | viewers:
                return "editor" if name in editors else "viewer"
        return None
