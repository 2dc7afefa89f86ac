import os
import secrets

import pytest
import sqlalchemy as sa

from tests.bot.desk import Desk


@pytest.fixture
def database_url(tmp_path):
    """A new SQLite file, or a new database on the server that GRIDMARSHAL_TEST_POSTGRES names."""
    server = os.environ.get("GRIDMARSHAL_TEST_POSTGRES")
    if not server:
        yield f"sqlite:///{tmp_path / 'test.db'}"
        return
    url, name = sa.make_url(server).set(drivername="postgresql+psycopg"), f"t{secrets.token_hex(8)}"
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def desk(database_url):
    desk = Desk(database_url)
    yield desk
    desk.close()
