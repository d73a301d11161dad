"""Sends plain text over SMTP, through verified TLS unless the operator turns that off."""

import asyncio
import re
import smtplib
import ssl
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from hunchwork_gateway.participation.common import MAX_CONTACT_LENGTH
from hunchwork_shared.errors import Invalid, Unavailable
from hunchwork_shared.text import tidy

TIMEOUT_S = 30
_PORTS = {"smtp": 587, "smtps": 465}
# One bare address: no name, list, comment or encoded word that could name another recipient.
_ADDRESS = re.compile(r"[\w%+'-]+(\.[\w%+'-]+)*@[a-z0-9-]+(\.[a-z0-9-]+)+", re.ASCII | re.IGNORECASE)
# Folding a long List-Unsubscribe link would encode it, and mail programs would no longer see a link.
_POLICY = SMTP.clone(max_line_length=998)


def checked_address(text: str) -> str:
    if len(text) > MAX_CONTACT_LENGTH or not _ADDRESS.fullmatch(text):
        raise Invalid("Please give one email address, such as name@example.org.")
    return text


class Mailer:
    def __init__(self, url: str, sender: str, tls: bool = True) -> None:
        try:
            self._server = server = urlsplit(url)
            self._host, self._port = server.hostname or "", server.port or _PORTS[server.scheme]
        except (ValueError, KeyError):
            self._host = ""
        if not self._host or server.scheme not in _PORTS:
            raise Invalid("--smtp must look like smtp://user:password@host:587, or start with smtps://.")
        if server.username and server.scheme == "smtp" and not tls:
            raise Invalid("With --smtp-tls off, the password would be sent in the clear.")
        if not (sender.isprintable() and _ADDRESS.fullmatch(parseaddr(sender)[1])):
            raise Invalid("--smtp needs --mail-from, the address that mail comes from.")
        self._sender, self._tls = sender, tls

    async def check(self) -> None:
        """Raise Unavailable unless the server would let us send."""
        await asyncio.to_thread(self._deliver, None)

    async def send(self, to: str, subject: str, body: str, unsubscribe_url: str | None = None) -> None:
        mail = EmailMessage(_POLICY)
        mail["From"], mail["To"] = self._sender, checked_address(to)
        # A subject is decoded as it is set, and an encoded word in a study's title could hide a line break.
        mail["Subject"] = tidy(subject).replace("=?", "= ?")
        mail["Date"], mail["Auto-Submitted"] = formatdate(usegmt=True), "auto-generated"
        mail["Message-ID"] = make_msgid(domain=parseaddr(self._sender)[1].partition("@")[2])
        if unsubscribe_url:
            mail["List-Unsubscribe"] = f"<{unsubscribe_url}>"
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        mail.set_content(body, cte="quoted-printable")
        await asyncio.to_thread(self._deliver, mail)

    def _deliver(self, mail: EmailMessage | None) -> None:
        try:
            with self._connect() as connection:
                if self._tls and self._server.scheme == "smtp":
                    connection.starttls(context=ssl.create_default_context())
                if self._server.username:
                    connection.login(unquote(self._server.username), unquote(self._server.password or ""))
                if mail:
                    connection.send_message(mail)
        except smtplib.SMTPRecipientsRefused:
            raise Invalid("The mail server refused this address.") from None
        except OSError as error:
            # Only its kind: a server's own words often quote the recipient.
            raise Unavailable(f"The mail server did not take mail: {type(error).__name__}.") from None

    def _connect(self) -> smtplib.SMTP:
        if self._server.scheme == "smtps":
            verifying = ssl.create_default_context()
            return smtplib.SMTP_SSL(self._host, self._port, timeout=TIMEOUT_S, context=verifying)
        return smtplib.SMTP(self._host, self._port, timeout=TIMEOUT_S)
