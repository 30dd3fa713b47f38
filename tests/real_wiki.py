"""A throwaway instance of the installed DokuWiki, as the judge of markup and the other end of a sync."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

DOKUWIKI_HOME = Path(os.environ.get("DOKUWIKI_HOME", "/usr/share/dokuwiki"))
_VERSION = DOKUWIKI_HOME / "VERSION"
YEAR = int(_VERSION.read_text()[:4]) if _VERSION.exists() else 0
"""Tests say what each version does, so that none has to be skipped."""
INSTALL_DOKUWIKI = "apt-get install --no-install-recommends php8.2-cgi php8.2-cli php8.2-mbstring dokuwiki"
PASSWORD = "Würfel & <Glück> 7"
USERS = {"autorin": "user,api", "mitautor": "user,api", "gast": "user"}


class Wiki:
    def __init__(self, folder, **conf):
        self.folder, self.conf, self.data = folder, folder / "conf", folder / "data"
        if (DOKUWIKI_HOME / "conf/dokuwiki.php").exists():  # an upstream release; Debian finds its defaults itself
            shutil.copytree(DOKUWIKI_HOME / "conf", self.conf)
        self.conf.mkdir(exist_ok=True)
        for kind in ("", "media_"):
            for name in ("attic", "meta"):
                (self.data / (kind + name)).mkdir(parents=True)
        for name in ("pages", "media", "cache", "index", "locks", "log", "tmp"):
            (self.data / name).mkdir()
        self.port, self.server = 0, None
        self.settings = {"savedir": str(self.data), "basedir": "/", "updatecheck": 0, "dnslookups": 0}
        self.configure(**conf)
        (folder / "start.php").write_text(f"<?php const DOKU_CONF = {json.dumps(f'{self.conf}/')};")
        self.php = ["php", f"-dauto_prepend_file={folder / 'start.php'}", f"-dsession.save_path={self.data / 'tmp'}"]

    def configure(self, **conf):
        self.settings |= conf
        (self.conf / "local.json").write_text(json.dumps(self.settings))
        merge = "<?php $conf = array_merge($conf, json_decode(file_get_contents(__DIR__ . '/local.json'), true));"
        (self.conf / "local.php").write_text(merge)

    def page_file(self, page_id):
        return self.data / "pages" / (page_id.replace(":", "/") + ".txt")

    def store(self, pages):
        """Put pages on disk, so that links to them count as existing."""
        for page_id, text in pages.items():
            self.page_file(page_id).parent.mkdir(parents=True, exist_ok=True)
            self.page_file(page_id).write_text(text, "utf-8")

    def each(self, statements, values):
        """Run PHP statements inside DokuWiki once for each `$value`, in one process, and list what they return."""
        program = f"""<?php
            const NOSESSION = true;
            require_once {json.dumps(str(DOKUWIKI_HOME / "inc/init.php"))};
            $values = json_decode(file_get_contents('php://stdin'), true);
            print(json_encode(array_map(function ($value) {{ global $ID; {statements} }}, $values)));"""
        (self.folder / "each.php").write_text(program)
        answer = subprocess.run(
            [*self.php, self.folder / "each.php"], input=json.dumps(values), capture_output=True, text=True
        )
        assert answer.returncode == 0 and answer.stdout.startswith("["), answer.stdout[:2000] + answer.stderr[:2000]
        return json.loads(answer.stdout)

    def render(self, pages):
        """The XHTML of each text, by page id. Feeds are left out, because rendering would fetch them."""
        statements = """
            [$ID, $text] = $value;
            $instructions = [];
            foreach (p_get_instructions($text) as $one) if ($one[0] != 'rss') $instructions[] = $one;
            return (string) p_render('xhtml', $instructions, $unused);"""
        return dict(zip(pages, self.each(statements, list(pages.items())), strict=True))

    def open_api(self, rules="* @ALL 0\n* @user 16\n"):
        """Add the USERS, who share the PASSWORD, and let the group `api` use the remote API."""
        (hashed,) = self.each("return password_hash($value, PASSWORD_BCRYPT, ['cost' => 4]);", [PASSWORD])
        users = (f"{name}:{hashed}:{name}:{name}@example.org:{groups}\n" for name, groups in USERS.items())
        (self.conf / "users.auth.php").write_text("".join(users))
        (self.conf / "acl.auth.php").write_text(rules)
        self.configure(useacl=1, remote=1, remoteuser="@api")

    def token(self, user):
        """As the user's profile shows it. None on a wiki that knows no tokens."""
        statements = "return class_exists('dokuwiki\\JWT') ? dokuwiki\\JWT::fromUser($value)->getToken() : null;"
        return self.each(statements, [user])[0]

    def start(self):
        """Serve the wiki on loopback and return its address, which stays the same after a restart."""
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(("127.0.0.1", self.port))
            self.port = probe.getsockname()[1]
        log = self.folder / "server.log"
        with log.open("w") as output:
            command = [*self.php, "-S", f"127.0.0.1:{self.port}", "-t", DOKUWIKI_HOME]
            self.server = subprocess.Popen(command, stdout=output, stderr=output)
        deadline = time.monotonic() + 30
        while "started" not in log.read_text():
            assert self.server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.01)
        return f"http://127.0.0.1:{self.port}/"

    def stop(self):
        if self.server:
            self.server.kill()
            self.server.wait()

    @contextmanager
    def serving(self):
        try:
            yield self.start()
        finally:
            self.stop()


class Coauthor:
    """Someone who has signed in to a running wiki, and uses its own forms as a browser would."""

    def __init__(self, url, user="mitautor"):
        self.url, self.opener = url + "doku.php", build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._send(self._form("dw__login", id="start", do="login") | {"u": user, "p": PASSWORD})

    def view(self, page_id, **query):
        """The whole HTML page."""
        with self.opener.open(f"{self.url}?{urlencode({'id': page_id, **query})}", timeout=30) as reply:
            return reply.read().decode()

    def open_editor(self, page_id):
        """The fields of the edit form. The page is locked from now on, until they are saved."""
        fields = self._form("dw__editform", id=page_id, do="edit")
        assert "wikitext" in fields, f"The wiki shows no edit form for {page_id}."
        return fields

    def save(self, page_id, text, summary="", form=None):
        """An empty text deletes the page."""
        form = form or self.open_editor(page_id)
        time.sleep(max(0, int(form.get("date") or 0) + 1.02 - time.time()))  # revisions are whole seconds
        shown = self._send(form | {"wikitext": text.replace("\n", "\r\n"), "summary": summary, "do[save]": "1"})
        assert 'name="wikitext"' not in shown, f"The wiki did not save {page_id}."

    def edit(self, page_id, old, new, summary=""):
        form = self.open_editor(page_id)
        assert form["wikitext"].count(old) == 1, form["wikitext"]
        self.save(page_id, form["wikitext"].replace(old, new), summary, form)

    def rename(self, page_id, new_id, with_media=False):
        """With the move plugin, which also rewrites links. False on a wiki that lacks it."""
        if not (DOKUWIKI_HOME / "lib/plugins/move").exists():
            return False
        fields = {"call": "plugin_move_rename", "id": page_id, "newid": new_id, "media": int(with_media)}
        answer = self._send(fields, self.url.replace("doku.php", "lib/exe/ajax.php"))
        assert "redirect_url" in answer, answer
        return True

    def _form(self, name, **query):
        form = _Form(name)
        form.feed(self.view(query.pop("id"), **query))
        return form.fields

    def _send(self, fields, url=None):
        with self.opener.open(url or self.url, urlencode(fields).encode(), timeout=30) as reply:
            return reply.read().decode()


class _Form(HTMLParser):
    def __init__(self, name):
        super().__init__()
        self.name, self.fields, self.is_inside, self.area = name, {}, False, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.is_inside = given.get("id") == self.name
        elif self.is_inside and tag == "textarea":
            self.area, self.fields[given["name"]] = given["name"], ""
        elif self.is_inside and tag == "input" and "name" in given and given.get("type") not in ("checkbox", "submit"):
            self.fields[given["name"]] = given.get("value") or ""

    def handle_data(self, data):
        if self.area:
            self.fields[self.area] += data

    def handle_endtag(self, tag):
        if self.area:  # a browser drops the line end that follows the opening tag
            self.fields[self.area] = self.fields[self.area].replace("\r\n", "\n").removeprefix("\n")
        self.area = None
