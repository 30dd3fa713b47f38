"""XML-RPC calls to one wiki, bounded in time and size, with failures told in an author's words."""

from __future__ import annotations

import base64
import http.client
import ipaddress
import re
import socket
import ssl
import time
import xmlrpc.client
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from xml.parsers.expat import ExpatError

from regelwerk.document.diagnostics import BookError, Diagnostic, error, refusal, warning
from regelwerk.document.source import Location
from regelwerk.messages import N_, _, ngettext
from regelwerk.messages.system_errors import reason_of
from regelwerk.wiki.xml_text import transmittable

MAX_REPLY_BYTES = 64_000_000
TOO_LARGE = 413

_ENDPOINT = "/lib/exe/xmlrpc.php"
_REUSE_SECONDS = 1.0  # servers drop an idle connection after a few seconds
_RUN_AGAIN = N_("Run the command again when the wiki is back: it continues where it stopped.")


class WikiDown(BookError):
    """No further call can succeed either."""


@dataclass(eq=False)
class Fault(Exception):
    """The wiki refused this one call. The code is 0 where it gave no reason."""

    code: int
    text: str = ""


@dataclass(frozen=True, slots=True)
class Address:
    secure: bool
    host: str
    port: int | None
    path: str
    """Of the wiki's own folder on the server, without a final slash."""

    @classmethod
    def parse(cls, url: str) -> Address:
        """Takes the address of the wiki, of its API or, with `doku.php` in it, of any of its pages."""
        place = Location(_("wiki address"))
        try:
            parts = urlsplit(url.strip())
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            host = ""
        if not re.fullmatch(r"[\w.:-]+", host) or parts.scheme not in ("http", "https"):
            hint = _("Write it in full, such as `https://wiki.example.org/`.")
            raise refusal("wiki-address", place, _("This is no address of a wiki."), hint)
        if "@" in parts.netloc:
            hint = _("Take them out, and set REGELWERK_WIKI_USER and REGELWERK_WIKI_PASSWORD instead.")
            raise refusal("wiki-address", place, _("The wiki's address holds a name or password."), hint)
        path = re.sub(rf"(?:/doku\.php.*|/index\.php|{_ENDPOINT})$", "", parts.path).rstrip("/")
        return cls(parts.scheme == "https", host, port, quote(path, safe="/%~+"))

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.secure else 'http'}://{host}{f':{self.port}' if self.port else ''}{self.path}/"

    @property
    def location(self) -> Location:
        return Location(str(self))

    def exposure(self) -> Diagnostic | None:
        """A warning if credentials would leave this computer unencrypted."""
        try:
            is_local = ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            is_local = self.host == "localhost"
        if self.secure or is_local:
            return None
        message = _(
            "Your login crosses the network to {host} over plain HTTP, where others can read it.", host=self.host
        )
        return warning("wiki-plain-http", self.location, message, _("Use the wiki's `https://` address if it has one."))


@dataclass(frozen=True, slots=True)
class Credentials:
    user: str = ""
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)


class Connection:
    def __init__(self, address: Address, credentials: Credentials, timeout: float) -> None:
        self.address, self.credentials, self.timeout = address, credentials, timeout
        kind = http.client.HTTPSConnection if address.secure else http.client.HTTPConnection
        self._http = kind(address.host, address.port or kind.default_port, timeout=timeout)
        self._headers = {"Content-Type": "text/xml; charset=utf-8", "User-Agent": "regelwerk"}
        self._cookies: dict[str, str] = {}
        self._last_used = 0.0
        self.version = ""
        """As the wiki words it, once signed in."""

    def close(self) -> None:
        self._http.close()

    def log_in(self) -> None:
        """By cookie if possible, since many hosts keep the Authorization header from PHP."""
        user, password, token = self.credentials.user, self.credentials.password, self.credentials.token.strip()
        if token:
            token = quote(token, safe="+/=")
            self._headers |= {"Authorization": f"Bearer {token}", "X-DokuWiki-Token": token}
        elif user:
            login = ("dokuwiki.login", user, password)
            if (reply := self._exchange(*login))[0].status == 401:  # the web server asks before the wiki does
                self._headers["Authorization"] = "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()
                reply = self._exchange(*login)
            if self._answer(*reply, needs_answer=True) is False:  # a wiki without logins answers 0
                raise self._not_logged_in()
        self.version = str(self._answer(*self._exchange("dokuwiki.getVersion"), needs_answer=True))

    def call(self, method: str, *arguments: object) -> Any:
        return self._answer(*self._exchange(method, *arguments))

    def submit(self, form: Mapping[str, str]) -> str:
        """The page that the wiki shows a browser for this form, whatever its status."""
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._post("/doku.php", urlencode(form).encode(), kind)[1].decode("utf-8", "replace")

    def down(self, code: str, message: str, hint: str) -> WikiDown:
        return WikiDown(error(code, self.address.location, message, hint))

    def _exchange(self, method: str, *arguments: Any) -> tuple[http.client.HTTPResponse, bytes]:
        body = transmittable(xmlrpc.client.dumps(arguments, method)).encode("utf-8", "replace")
        return self._post(_ENDPOINT, body, {})

    def _post(self, path: str, body: bytes, headers: dict[str, str]) -> tuple[http.client.HTTPResponse, bytes]:
        cookies = {"Cookie": "; ".join(map("=".join, self._cookies.items()))} if self._cookies else {}
        if time.monotonic() - self._last_used > _REUSE_SECONDS:
            self.close()
        deadline = time.monotonic() + self.timeout
        try:
            self._http.request("POST", self.address.path + path, body, self._headers | headers | cookies)
            with self._http.getresponse() as response:
                content = self._read(response, deadline)
        except (OSError, http.client.HTTPException) as problem:
            self.close()
            raise self._unreachable(problem) from None
        self._last_used = time.monotonic()
        for cookie in response.headers.get_all("Set-Cookie", []):
            if pair := re.match(r"([\w.-]+)=([!-:<-~]*)", cookie):
                self._cookies[pair[1]] = pair[2]
        return response, content

    def _read(self, response: http.client.HTTPResponse, deadline: float) -> bytes:
        content = bytearray()
        while len(content) + (response.length or 0) <= MAX_REPLY_BYTES:
            if not (chunk := response.read1(1 << 20)):
                if response.length:
                    raise http.client.IncompleteRead(b"")
                return bytes(content)
            if time.monotonic() > deadline:
                raise TimeoutError
            content += chunk
        message = _("The wiki's reply is larger than {size} MB.", size=MAX_REPLY_BYTES // 1_000_000)
        raise self.down(
            "limit-wiki-reply", message, _("Check the address, or keep the book in a `namespace` of its own.")
        )

    def _answer(self, response: http.client.HTTPResponse, content: bytes, needs_answer: bool = False) -> Any:
        try:
            answer = _parse(content)
        except Fault as fault:
            answer = fault
        if isinstance(answer, Fault) and answer.code == -32605:
            hint = _("An administrator can turn on `remote` in the wiki's configuration, and name you in `remoteuser`.")
            raise self.down("wiki-api-off", _("This wiki's remote API (XML-RPC) is switched off."), hint)
        if response.status == 401:
            raise self._not_admitted() if needs_answer and self._admits_nobody() else self._not_logged_in()
        if response.status == 403 and answer is not None:
            raise self._not_admitted() if needs_answer else Fault(-32604)
        if response.status == TOO_LARGE:
            raise Fault(TOO_LARGE)
        if answer is None or (needs_answer and isinstance(answer, Fault)):
            raise self._no_answer(response, content)
        if isinstance(answer, Fault):
            raise answer
        return answer

    def _admits_nobody(self) -> bool:
        """While `remoteuser` is not set, newer wikis refuse even the calls that need no login."""
        try:
            _parse(self._exchange("dokuwiki.getXMLRPCAPIVersion")[1])
        except Fault:
            return True
        return False

    def _not_admitted(self) -> WikiDown:
        message = _("The wiki does not let this user use its remote API.")
        if self.credentials.user:
            message = _("The wiki does not let {user} use its remote API.", user=self.credentials.user)
        return self.down("wiki-forbidden", message, _("An administrator can add you to the setting `remoteuser`."))

    def _not_logged_in(self) -> WikiDown:
        if self.credentials.token:
            hint = _("Check REGELWERK_WIKI_TOKEN. A wiki from before 2024 knows no tokens: use a name and password.")
            return self.down("wiki-login", _("The wiki did not accept the token."), hint)
        if self.credentials.user:
            message = _("The wiki refused the login of `{user}`: wrong name or password.", user=self.credentials.user)
            return self.down("wiki-login", message, _("Check REGELWERK_WIKI_USER and REGELWERK_WIKI_PASSWORD."))
        hint = _("Set REGELWERK_WIKI_USER and REGELWERK_WIKI_PASSWORD, or REGELWERK_WIKI_TOKEN.")
        return self.down("wiki-login", _("This wiki needs a login."), hint)

    def _no_answer(self, response: http.client.HTTPResponse, content: bytes) -> WikiDown:
        """The body is never quoted: an error page may repeat the request, password and all."""
        status = response.status
        if 300 <= status < 400:
            target = re.split("[?#]", response.getheader("Location", ""))[0].removesuffix(_ENDPOINT)
            target = quote(target[:200], safe=":/%")
            message = _("The server redirects to {target}. Your login was not sent on.", target=target)
            return self.down("wiki-redirect", message, _("If that is your wiki, use that address."))
        if status >= 500:
            return self.down(
                "wiki-server-error", _("The wiki's server failed with HTTP {status}.", status=status), _(_RUN_AGAIN)
            )
        if b"<methodResponse" in content:
            message = _("The wiki's reply is damaged or cut off: it is no valid XML.")
            return self.down("wiki-bad-reply", message, _(_RUN_AGAIN))
        if re.search(rb"(?i)<html|<!doctype", content[:2000]):
            message = _(
                "The server answered with a web page (HTTP {status}), not with the XML of a wiki's API.", status=status
            )
        else:
            message = _(
                "The server answered with something else (HTTP {status}), not with the XML of a wiki's API.",
                status=status,
            )
        hint = _(
            "Check that the address names the wiki's own folder, and that no login or maintenance page is in front."
        )
        return self.down("wiki-bad-reply", message, hint)

    def _unreachable(self, problem: Exception) -> WikiDown:
        if isinstance(problem, TimeoutError):
            message = ngettext(
                "The wiki timed out: no full answer within {seconds:g} second.",
                "The wiki timed out: no full answer within {seconds:g} seconds.",
                1 if self.timeout == 1 else 2,  # a fraction takes the plural
                seconds=self.timeout,
            )
            return self.down("wiki-timeout", message, _("Run the command again, or allow more time with `--timeout`."))
        if isinstance(problem, ssl.SSLError):
            reason = getattr(problem, "verify_message", None) or problem.reason
            message = _("No secure connection to the wiki could be made: {reason}.", reason=reason)
            return self.down("wiki-unreachable", message, _("Check the address and the server's certificate."))
        if not (isinstance(problem, OSError) and problem.strerror):
            message = _("The connection to the wiki was lost: the server broke off its answer.")
            return self.down("wiki-unreachable", message, _(_RUN_AGAIN))
        if self._last_used:
            message = _("The connection to the wiki was lost: {reason}.", reason=reason_of(problem))
            return self.down("wiki-unreachable", message, _(_RUN_AGAIN))
        message = _("The wiki cannot be reached: {reason}.", reason=reason_of(problem))
        if isinstance(problem, socket.gaierror):
            message = _("The wiki cannot be reached: no server named {host} was found.", host=self.address.host)
        hint = _("Check the address and your network, and that the wiki is running.")
        return self.down("wiki-unreachable", message, hint)


def _parse(content: bytes) -> Any:
    """None if it is no reply. What comes before the reply (PHP's warnings, but also any DOCTYPE) is not read."""
    start, end = content.find(b"<methodResponse"), content.rfind(b"</methodResponse>")
    if not 0 <= start < end:
        return None
    text = transmittable(content[start:end].decode("utf-8", "replace")) + "</methodResponse>"
    try:
        (answer,) = xmlrpc.client.loads(text, use_builtin_types=False)[0]
    except xmlrpc.client.Fault as fault:
        code = fault.faultCode if isinstance(fault.faultCode, int) else 0
        raise Fault(code, " ".join(re.sub(r"[\x7f-\x9f]", "", str(fault.faultString)).split())[:200]) from None
    except (ExpatError, xmlrpc.client.Error, ValueError, TypeError, LookupError, ArithmeticError):
        return None
    return answer
