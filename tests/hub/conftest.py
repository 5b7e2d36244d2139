"""A Hub on loopback. Each answer has the fields that huggingface_hub's `HfApi` reads from it."""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from huggingface_hub import constants

TOKEN = "hf_test"
API = re.compile(r"/api/(model|dataset)s/([^/]+/[^/]+)(?:/([\w-]+)/[^/]+(?:/(.*))?)?")
FILE = re.compile(r"/(datasets/)?([^/]+/[^/]+)/resolve/[^/]+/(.+)")


def sha(content):
    return hashlib.sha256(content).hexdigest()


def commit_id(repo):
    return sha(repr(sorted((name, sha(data)) for name, data in repo["files"].items())).encode())[
        :40
    ]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def answer(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if self.command == "PUT":  # an LFS address carries its own right to write
            hub.blobs[sha(body)] = body
            return self.reply({})
        if self.command == "POST" and not owner:
            return self.reply({"error": "Invalid credentials"}, 401)
        if path == "/api/validate-yaml":
            return self.reply({})
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        if path.endswith("/info/lfs/objects/batch"):
            upload = {"actions": {"upload": {"href": f"{hub.url}/lfs"}}}
            return self.reply({"objects": [o | upload for o in json.loads(body)["objects"]]})
        api, file = API.fullmatch(path), FILE.fullmatch(path)
        key = api.group(1, 2) if api else file and ("dataset" if file[1] else "model", file[2])
        repo = hub.repos.get(key)
        if not repo or (repo["private"] and not owner):
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        if api:
            return self.api(repo, api[2], api[3], api[4] or "", body)
        if (content := repo["files"].get(file[3])) is None:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit_id(repo))
        return self.reply(content, ETag=f'"{sha(content)}"', X_Repo_Commit=commit_id(repo))

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def create(self, asked):
        key = asked.get("type") or "model", f"{asked['organization'] or 'me'}/{asked['name']}"
        status = 409 if key in self.server.repos else 200
        private = asked.get("private") or asked.get("visibility") == "private"
        self.server.repos.setdefault(key, {"private": private, "files": {}})
        prefix = "datasets/" if key[0] == "dataset" else ""
        self.reply({"url": f"{self.server.url}/{prefix}{key[1]}"}, status)

    def api(self, repo, name, action, folder, body):
        files = repo["files"]
        if action == "preupload":
            paths = [file["path"] for file in json.loads(body)["files"]]
            modes = {
                p: "lfs" if p.endswith((".safetensors", ".parquet")) else "regular" for p in paths
            }
            rows = [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]
            return self.reply({"files": rows})
        if action == "commit":
            for line in map(json.loads, body.splitlines()):
                value = line["value"]
                if line["key"] == "file":
                    files[value["path"]] = base64.b64decode(value["content"])
                elif line["key"] == "lfsFile":
                    files[value["path"]] = self.server.blobs[value["oid"]]
                elif line["key"] == "deletedFile":
                    del files[value["path"]]
            url = f"{self.server.url}/{name}/commit/{commit_id(repo)}"
            return self.reply({"commitUrl": url, "commitOid": commit_id(repo)})
        if action in ("tree", "paths-info"):
            return self.reply(
                self.tree(files, folder, action == "paths-info" and unquote(body.decode()))
            )
        siblings = [{"rfilename": path} for path in files]
        info = {
            "id": name,
            "sha": commit_id(repo),
            "private": repo["private"],
            "siblings": siblings,
        }
        return self.reply(info)

    def tree(self, files, folder, asked):
        folders = {path.rpartition("/")[0] for path in files} - {""}
        entries = [{"type": "directory", "path": path, "oid": "0"} for path in folders]
        entries += [
            {"type": "file", "path": path, "size": len(data), "oid": sha(data)[:40]}
            for path, data in files.items()
        ]
        if asked:
            return [entry for entry in entries if f"paths={entry['path']}" in asked.split("&")]
        if "recursive=true" in self.path.lower():
            return [entry for entry in entries if entry["path"].startswith(folder and folder + "/")]
        return [entry for entry in entries if entry["path"].rpartition("/")[0] == folder]


@pytest.fixture
def hub(monkeypatch):
    """The server, whose `repos` maps a type and an id to its `private` and its `files`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.repos, server.blobs = f"http://127.0.0.1:{server.server_port}", {}, {}
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fresh(hub, tmp_path_factory):
    """Runs Python in a new process, with an empty cache and the loopback Hub. Gives its output."""

    site = tmp_path_factory.mktemp("site")  # or datasets would ask a second host about each set
    (site / "sitecustomize.py").write_text(
        "import datasets\ndatasets.config.USE_PARQUET_EXPORT = 0"
    )

    def run(*arguments):
        environment = {
            **os.environ,
            "HF_HOME": str(tmp_path_factory.mktemp("home")),
            "PYTHONPATH": str(site),
            "HF_ENDPOINT": hub.url,
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return run
