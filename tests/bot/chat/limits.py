"""Discord's limits, checked on every request that the bot makes."""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator

from tests.bot.shared import shared_file

NAME = re.compile(r"[-_a-z0-9]{1,32}")


def check_request(method, path, body):
    if method == "PUT" and path.endswith("/commands"):
        assert len(body) <= 100
        for command in body:
            assert _check_command(command) <= 8000, command["name"]
    elif isinstance(body, dict):
        _check_message(body.get("data") or {} if path.endswith("/callback") else body)


def check_schema(method, path, body):
    """Checks a request against Discord's OpenAPI schema, which is not in the repository."""
    if body is not None:
        _validator(method, path).validate(_with_string_ids(body))


def _with_string_ids(value, key=None):
    """Discord takes an id as a number, as discord.py sends it, though its schema does not."""
    if isinstance(value, dict):
        return {name: _with_string_ids(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_string_ids(inner, key) for inner in value]
    return str(value) if key in ("id", "users") else value


def _check_command(command):
    """Returns the characters that count toward a command's 8,000."""
    assert NAME.fullmatch(command["name"])
    assert 1 <= len(command["description"]) <= 100, command["name"]
    options, choices = command.get("options", []), command.get("choices", [])
    assert len(options) <= 25
    assert len(choices) <= 25
    required = [bool(option.get("required")) for option in options]
    assert required == sorted(required, reverse=True)
    own = len(command["name"]) + len(command["description"])
    return (
        own + sum(map(_check_command, options)) + sum(len(c["name"] + c["value"]) for c in choices)
    )


def _check_message(message):
    assert len(message.get("content") or "") <= 2000
    assert len(str(message.get("nonce", ""))) <= 25
    assert not message.get("allowed_mentions", {}).get("parse")
    if message.get("content"):
        assert "allowed_mentions" in message
    assert len(message.get("attachments", [])) <= 10
    assert all(len(a.get("description") or "") <= 1024 for a in message.get("attachments", []))
    assert len(message.get("choices", [])) <= 25
    assert all(
        0 < len(c[key]) <= 100 for c in message.get("choices", []) for key in ("name", "value")
    )
    rows = [row.get("components", []) for row in message.get("components", [])]
    assert len(rows) <= 5
    assert all(len(row) <= 5 for row in rows)
    ids = [item["custom_id"] for row in rows for item in row]
    assert len(ids) == len(set(ids))
    assert all(len(custom_id) <= 100 for custom_id in ids)


@cache
def _openapi():
    return json.loads(shared_file("discord/openapi.json").read_bytes())


def _validator(method, path):
    api = _openapi()
    templates = (t for t in api["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", t), path))
    operation = api["paths"][min(templates, key=lambda t: t.count("{"))][method.lower()]
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": api["components"]})
