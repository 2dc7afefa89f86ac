"""The check of requests against Discord's schema either works or is visibly skipped."""

import pytest
from jsonschema import ValidationError

from tests.bot.chat.limits import check_schema
from tests.bot.shared import shared_file


def test_the_schema_rejects_a_malformed_message():
    check_schema("POST", "/channels/1/messages", {"content": "Hello"})
    with pytest.raises(ValidationError):
        check_schema("POST", "/channels/1/messages", {"content": ["Hello"]})


def test_without_the_shared_folder_the_check_is_skipped_by_name(monkeypatch):
    monkeypatch.delenv("GRIDMARSHAL_SHARED", raising=False)
    with pytest.raises(pytest.skip.Exception, match="needs discord/openapi"):
        shared_file("discord/openapi.json")
