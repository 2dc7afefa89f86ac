from tests.bot.conftest import database_url, desk

__all__ = ["database_url", "desk"]
