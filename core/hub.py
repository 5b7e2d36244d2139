"""Uploads chosen files of a folder to the Hub, with a card that names their new id."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import filter_repo_objects, httpx

from zero_shot_absa.core.cards import CARD, PLACE
from zero_shot_absa.core.errors import InputError

_LOG_IN = "Log in with `hf auth login`, or set HF_TOKEN, using a token that may write."


def upload(
    files: Mapping[str, Path | bytes],
    card: bytes,
    repo_id: str,
    repo_type: str,
    replaces: list[str],
    *,
    private: bool | None = None,
    token: str | bool | None = None,
    commit_message: str | None = None,
    **commit: Any,
) -> str:
    """Put `files` and the `card` up in one commit, and return the repository's address.

    Args:
        replaces: Patterns of the files that an earlier upload may have left, which are removed.
        private: Only False makes a public repository, or writes to one.
        commit: More options of `HfApi.create_commit`.
    """
    token = token if isinstance(token, str) else token is not False and get_token()
    if not token:
        raise InputError(f"Publishing needs a Hugging Face account. {_LOG_IN}")
    api, private = HfApi(token=token), private is not False
    try:
        url = api.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True)
        repository: Any = api.repo_info(
            url.repo_id, repo_type=repo_type, revision=commit.get("revision")
        )
        if repository.private != private:
            raise InputError(
                f"{url.repo_id} already exists and is "
                + (
                    "public. Say --public, or private=False,"
                    if private
                    else "private. Leave --public out"
                )
                + " to write to it, or change that in its settings."
            )
        present = (file.rfilename for file in repository.siblings or ())
        stale = set(filter_repo_objects(present, allow_patterns=replaces)) - files.keys()
        contents = {**files, CARD: card.replace(PLACE.encode(), url.repo_id.encode())}
        api.create_commit(
            url.repo_id,
            [
                *map(CommitOperationDelete, sorted(stale)),
                *(CommitOperationAdd(name, content) for name, content in contents.items()),
            ],
            commit_message=commit_message or f"Upload the {repo_type}",
            repo_type=repo_type,
            **commit,
        )
    except HfHubHTTPError as error:
        status = error.response.status_code
        remedy = _LOG_IN if status in (401, 403) else error.server_message or ""
        raise InputError(f"The Hub refused {repo_id} ({status}). {remedy}") from error
    except (HFValidationError, OfflineModeIsEnabled, httpx.TransportError) as error:
        raise InputError(f"Cannot publish {repo_id}: {error}") from error
    return str(url)
