import os
import subprocess

import pytest


class History:
    """A book under git. `printed` commits it as `v1`; `errata` edits it and asks what changed."""

    def __init__(self, write_book, run):
        self.write, self._run, self.root = write_book, run, write_book({})

    def git(self, *arguments, cwd=None):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        env = {**os.environ, "GIT_COMMITTER_DATE": "2026-03-01T12:00:00"}
        done = subprocess.run(["git", *who, *arguments], cwd=cwd or self.root, env=env, check=True, capture_output=True)
        return done.stdout.decode()

    def printed(self, files, top=None):
        self.write(files)
        for line in ("init -q", "add .", "commit -qm Druck", "tag v1"):
            self.git(*line.split(), cwd=top)

    def edit(self, files):
        """None deletes a file, and a pair replaces a text in it."""
        for name, content in files.items():
            if content is None:
                (self.root / name).unlink()
            elif isinstance(content, tuple):
                text = (self.root / name).read_text("utf-8")
                assert content[0] in text
                self.write({name: text.replace(*content).encode()})
            else:
                self.write({name: content})

    def run(self, *arguments):
        return self._run(self.root, *arguments)

    def errata(self, files, *options):
        self.edit(files)
        result = self.run("errata", "--since", "v1", *options)
        assert result.exit_code == 0, result.output
        return result.stdout

    def lines(self, files, *options):
        """Below the introduction, and with tables not lined up."""
        lines = [" ".join(line.split()) for line in self.errata(files, *options).splitlines() if line.strip("> ")]
        return [line for line in lines[3:] if not line.startswith("| ---")]


@pytest.fixture
def history(write_book, run):
    return History(write_book, run)
